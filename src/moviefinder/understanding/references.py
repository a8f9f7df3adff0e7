"""Find which of the films on show some words point at: by number, title or attribute."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from rapidfuzz.distance import OSA

from moviefinder.catalog.film import Film
from moviefinder.catalog.genres import genres_of
from moviefinder.catalog.origins import ORIGINS
from moviefinder.language.clues import read_clues
from moviefinder.search.analysis import stems
from moviefinder.search.documents import TRAITS, traits_of
from moviefinder.titles.pick import best_title
from moviefinder.understanding.chatter import CHAT
from moviefinder.understanding.clauses import TALK, Clause

_CARDINALS = "one two three four five six seven eight nine ten".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_NUMBERS = {
    **{word: number for words in (_CARDINALS, _ORDINALS) for number, word in enumerate(words, 1)},
    **{f"{n}{suffix}": n for n in range(1, 21) for suffix in ("", "st", "nd", "rd", "th")},
}
_COUNT = r"(two|three|four|five|[2-9]|couple)"
_END = re.compile(
    rf"(?:the )?(first|top|last|bottom|final)(?: {_COUNT})?(?: ones?| films?| results?)?"
)
_LAST_BUT_ONE = re.compile(r"(?:the )?(?:(?:second|next) (?:to |from )?last|penultimate)(?: one)?")
_RANGE = re.compile(r"(\w+) (?:to|through|thru) (\w+)")
_SINGLE = re.compile(
    r"(?:the |number |option |film |choice |num |nr )*(\w+)(?: one| film| option)?"
)
_ATTRIBUTE = re.compile(
    r"(?:the|that) (?:(?:one|film) (?:from|with|by|starring|about|directed by|(?:set )?in) (.+)"
    r"|(.+) (?:one|film))"
)
_COUNTED = frozenset("year years half times week night word".split())
_MAX_WORDS = 9
_ONES = (("one",), ("ones",))
_PLAIN_WORDS = TALK | _NUMBERS.keys()


@dataclass(frozen=True)
class Pointed:
    places: tuple[int, ...]
    """From 0. A number past the end of the list is kept, for the caller to refuse."""
    rest: Clause
    """The clause without the references."""
    is_ambiguous: bool
    """Whether one attribute fitted several films."""
    outline: tuple[str, ...]
    """The clause's words, with "@" for each reference."""


def point(clause: Clause, shown: Sequence[Film]) -> Pointed:
    """Take every reference out of the clause, the longest first."""
    words, places, outline, ambiguous = clause.words, list[int](), list[str](), False
    titles = {word for film in shown for word in _title_words(film)}
    near = {word for word in words if _resembles(word, titles)}
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + _MAX_WORDS), start, -1):
            span = words[start:end]
            numbered = _by_number(span, words[start - 1] if start else "", len(shown), len(words))
            if numbered and _is_idiom(words, start, end):
                continue
            found = numbered or _by_title(span, shown, titles, near) or _by_attribute(span, shown)
            if found:
                ambiguous |= len(found) > 1 and not numbered
                places += found
                outline.append("@")
                start = end
                break
        else:
            outline.append(words[start])
            start += 1
    rest = Clause.of(" ".join(word for word in outline if word != "@"))
    return Pointed(tuple(dict.fromkeys(places)), rest, ambiguous, tuple(outline))


def point_loosely(clause: Clause, shown: Sequence[Film]) -> tuple[int, ...]:
    """As `point`, and failing that "the cartoon" or "the time loop one".

    Such words may as well be a clue, so this is for a message known to be about the list.
    """
    if places := point(clause, shown).places:
        return places
    words, found = clause.words, list[int]()
    for start, size in product(range(len(words)), (1, 2)):
        span = words[start : start + size]
        is_marked = words[start - 1 : start] == ("the",) or words[start + size :][:1] in _ONES
        if is_marked and not CHAT.intersection(span):
            fitting = _by_attribute(("the", *span, "one"), shown)
            found += fitting if len(fitting) == 1 or "ones" in words else []
    return tuple(dict.fromkeys(found)) or _by_plot(clause, shown)


def _by_plot(clause: Clause, shown: Sequence[Film]) -> tuple[int, ...]:
    if not (found := _ATTRIBUTE.search(clause.plain)):
        return ()
    wanted = set(stems(" ".join(w for w in (found[1] or found[2]).split() if w not in TALK)))
    stories = (stems(" ".join([film.title, film.lead, film.plot, *film.tags])) for film in shown)
    counts = [len(wanted.intersection(story)) for story in stories]
    best = max(counts, default=0)
    return (counts.index(best),) if best >= len(wanted) / 2 and counts.count(best) == 1 else ()


def _is_idiom(words: Sequence[str], start: int, end: int) -> bool:
    """As in "a 5 year old", "the second half", "two brothers", "0 for 5" and "from the top"."""
    after = "".join(words[end : end + 1])
    return (
        after in _COUNTED
        or (
            words[start] in _NUMBERS
            and end == start + 1
            and after[-1:] == "s"
            and after not in CHAT
        )
        or words[:start][-2:] in (("0", "for"), ("zero", "for"))
        or words[:end][-3:] == ("from", "the", "top")
    )


def _by_number(span: Sequence[str], before: str, count: int, clause_length: int) -> list[int]:
    text = " ".join(span)
    if end := _END.fullmatch(text):
        size = min(_NUMBERS.get(end[2], 2) if end[2] else 1, count)
        return list(range(size) if end[1] in ("first", "top") else range(count - size, count))
    if (ranged := _RANGE.fullmatch(text)) and _NUMBERS.keys() >= {*ranged.groups()}:
        return list(range(_NUMBERS[ranged[1]] - 1, min(_NUMBERS[ranged[2]], count)))
    if text in ("the middle one", "middle one", "the one in the middle") and count % 2:
        return [count // 2]
    if _LAST_BUT_ONE.fullmatch(text) and count > 1:
        return [count - 2]
    if text.startswith("the ") and span[-1] in (str(count), *_CARDINALS[count - 1 : count]):
        return []  # "none of the five"
    single = _SINGLE.fullmatch(text)
    if (
        not single
        or single[1] not in _NUMBERS
        or before in ("all", "these", "those", "page", "the")
    ):
        return []
    # "one" is mostly a pronoun.
    if single[1] == "one" and clause_length > 1 and span[0] not in ("number", "option", "choice"):
        return []
    return [_NUMBERS[single[1]] - 1]


def _title_words(film: Film) -> set[str]:
    return {word for title in (film.title, *film.other_titles) for word in Clause.of(title).words}


def _resembles(word: str, titles: set[str]) -> bool:
    """A loose test, to spare most words the slow matching of titles."""
    if word in _PLAIN_WORDS or (word in CHAT and word not in titles):
        return False  # "start" is no slip for "Star Kid".
    slips = len(word) // 4
    return any(
        word.isdecimal()
        or OSA.distance(word, known) <= slips
        or (min(len(word), len(known)) > 2 and (word in known or known in word))
        for known in titles
    )


def _by_title(
    span: Sequence[str], shown: Sequence[Film], titles: set[str], near: set[str]
) -> list[int]:
    if len(span) > 2 and span[0] == "the" and span[-1] == "one" and span[-1] not in titles:
        span = span[1:-1]
    # A reference neither starts nor ends with small talk that no title has.
    if any(word in TALK and word not in titles for word in (span[0], span[-1])):
        return []
    if span[0] == "not" and not any(film.title.lower().startswith("not ") for film in shown):
        return []
    if _PLAIN_WORDS.issuperset(span):
        is_own = [tuple(span) == Clause.of(film.title).words for film in shown]
        return [is_own.index(True)] if any(is_own) and len(span) > 1 else []
    place = None if near.isdisjoint(span) else best_title(" ".join(span), shown)
    return [] if place is None else [place]


def _by_attribute(span: Sequence[str], shown: Sequence[Film]) -> list[int]:
    if not (found := _ATTRIBUTE.fullmatch(" ".join(span))):
        return []
    attribute = (found[1] or found[2]).removeprefix("the ")
    years = [film.year for film in shown if film.year]
    if years and attribute in ("oldest", "older", "old", "earliest", "original"):
        return [place for place, film in enumerate(shown) if film.year == min(years)]
    if years and attribute in ("newest", "newer", "new", "latest", "most recent", "recent"):
        return [place for place, film in enumerate(shown) if film.year == max(years)]
    if len(attribute.split()) > 3 or TALK.issuperset(attribute.split()):
        return []
    return [place for place, film in enumerate(shown) if _has(film, attribute)]


def _has(film: Film, attribute: str) -> bool:
    if re.fullmatch(r"\d\d", attribute):
        return bool(film.year) and str(film.year).endswith(attribute)
    clues = read_clues(attribute)
    if clues.made or clues.traits:
        traits = dict(zip(TRAITS, traits_of(film), strict=True))
        in_time = all(first <= (film.year or 0) <= last for first, last in clues.made)
        return in_time and all(traits[name] == holds for name, holds in clues.traits)
    origins = {o.adjective.lower() for o in ORIGINS if o.country in film.countries}
    names = [set(Clause.of(name).words) for name in (*film.directors, *film.cast)]
    return (
        attribute in origins
        or any(genre in film.genres for genre in genres_of([attribute]))
        or any(name.issuperset(attribute.split()) for name in names)
    )
