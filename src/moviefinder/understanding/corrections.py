"""Find which of the earlier clues a correction or a new description is about."""

import re
from collections.abc import Sequence

import numpy as np

from moviefinder.language.clues import made_dates, names_a_trait, read_clues
from moviefinder.search.analysis import stem, stems
from moviefinder.search.engine import Engine, Query
from moviefinder.settings.advanced import ReadingTuning

_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_CLAUSE = re.compile(r"(?<=[.!?;,\n])\s+| (?=and |but )")
_DATES = frozenset(stems("decade year date era period"))


def same_words(thing: str, clues: Sequence[str]) -> list[str]:
    """The clues' own spelling of the thing's words, if they hold all of them."""
    wanted = set(stems(thing))
    found = [word for word in _WORD.findall(" ".join(clues)) if wanted & {*stems(word)}]
    return [*dict.fromkeys(found)] if wanted <= {*stems(" ".join(found))} else []


def withdrawn(thing: str, clues: Sequence[str], engine: Engine, tuning: ReadingTuning) -> list[str]:
    """The text to take out: a later clue that is about the thing, or a clause of the first."""
    if not (wanted := set(stems(thing))):
        return [*clues[-1:]]
    if wanted & _DATES or made_dates(thing):
        return [date for clue in clues for date in made_dates(clue)]
    if not any(wanted & {*stems(clue)} for clue in clues):
        wanted = set(stems(" ".join(nearest_word(thing, clues, engine, tuning))))
    pieces = [piece for clue in clues[:1] for piece in _CLAUSE.split(clue)]
    pieces += [piece for clue in clues[1:] for piece in re.split(r"(?<=[.!?\n])\s+", clue)]
    counts = [len(wanted & {*stems(piece)}) for piece in pieces]
    chosen = [p for p, count in zip(pieces, counts, strict=True) if count == max(*counts, 1)]
    # The first description is the search itself, so it loses only the words.
    return [
        each
        for piece in chosen
        for each in (
            [w for w in _WORD.findall(piece) if wanted & {*stems(w)}]
            if piece == clues[0]
            else [piece]
        )
    ]


def replaced(fix: str, clues: Sequence[str], engine: Engine, tuning: ReadingTuning) -> list[str]:
    """What the right version of a clue takes the place of, where the wrong one is not named."""
    if made_dates(fix):
        return outdated(fix, clues)
    for name, holds in read_clues(fix).traits:
        said = [
            w for w in _WORD.findall(" ".join(clues)) if (name, not holds) in read_clues(w).traits
        ]
        if said:
            return said
    return nearest_word(fix, clues, engine, tuning)


def outdated(clue: str, clues: Sequence[str]) -> list[str]:
    """The earlier dates that a new one contradicts."""
    spans = read_clues(clue).made
    return [
        date
        for earlier in (clues if spans else ())
        for date in made_dates(earlier)
        for first, last in read_clues(date).made
        if all(last < start or end < first for start, end in spans)
    ]


def nearest_word(
    text: str, clues: Sequence[str], engine: Engine, tuning: ReadingTuning
) -> list[str]:
    old = [word for word in _WORD.findall(" ".join(clues)[-2000:]) if stems(word)]
    known, said = {stem(word.lower()) for word in old}, set(stems(text))
    new = [word for word in _WORD.findall(text[:300]) if {*stems(word)} - known]
    old = [word for word in old if said.isdisjoint(stems(word))]
    old = [word for word in old if names_a_trait(word) == any(map(names_a_trait, new))] or old
    if not old or not new:
        return []
    likeness = (engine.encode(old) @ engine.encode(new).T).max(1)
    return [old[int(likeness.argmax())]] if likeness.max() >= tuning.like_word else []


def is_another_film(text: str, clues: Sequence[str], engine: Engine, tuning: ReadingTuning) -> bool:
    """Whether the text alone points at a film that the clues so far would only hide."""
    alone, earlier = engine.search(Query(text)), engine.search(Query("\n".join(clues)))
    if not (len(alone.rows) and len(earlier.rows)) or alone.confidences[0] < tuning.stands_alone:
        return False
    if alone.rows[0] in earlier.rows[: tuning.same_film_depth]:
        return False
    if earlier.confidences[0] >= tuning.settled:
        return True
    joined = engine.search(Query("\n".join([*clues, text])))
    kept = np.sum(joined.confidences[joined.rows == alone.rows[0]])
    return bool(kept < alone.confidences[0] / 2)
