"""Cut a message into parts, and say what each does: the keyless reader's model.

datasets/messages/README.md lists the acts, and what is marked inside a part.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moviefinder.language.text import fold
from moviefinder.language.transformer import Pieces, Transformer
from moviefinder.recommend.wishes import Sense
from moviefinder.settings.advanced import ReadingTuning

WEIGHTS = Path(__file__).with_name("reader.onnx")
SCENES = ("discovery", "refinement", "qa", "recommendation", "ended")
FILLER, NO_SENSE = "filler", "none"
MARKS = ("none", "film", "film goes on", "thing", "thing goes on")
HINTS = 6
# Of a long message only the two ends are read, so that the time has a bound.
_HEAD, _TAIL, _PIECES_A_WORD = 52, 20, 5
_WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*|([^\w\s])\1*|\n+")
_SPOKEN = {"\n": ".", "\u2019": "'", "👍": "yes", "✅": "yes", "👎": "no", "❌": "no"}
_KIN = (
    {"confirm", "yes"},
    {"reject", "none", "no"},
    {"liked", "seen", "rate"},
    {"new", "describe", "tv"},
    {"watch", "wish", "like"},
)
_SMALL_WORDS = frozenset("the a an of and in on to it is i".split())


@dataclass(frozen=True)
class Part:
    act: str
    text: str
    films: tuple[str, ...] = ()
    """The words that mention each film."""
    things: tuple[str, ...] = ()
    chance: float = 1.0
    """That it does this, or something to the same effect."""
    freshness: float = 0.0
    """The chance that it describes a film from scratch."""
    detail: float = 0.0
    """The chance that it tells anything of the film that is sought."""
    senses: tuple[Sense, ...] | None = None
    """What it asks for, if it is a wish. None if another reader made the part."""


class Encoded(NamedTuple):
    words: list[re.Match[str]]
    """Those that the model reads."""
    starts: list[int]
    """The first piece of each."""
    pieces: list[int]
    hints: list[int]


def encode(text: str, phase: str, titles: Sequence[str], is_title: bool, pieces: Pieces) -> Encoded:
    """The model sees the phase, capitals, and which words are in the titles on show."""
    words = list(_WORD.finditer(text))
    if len(words) > _HEAD + _TAIL:
        words = words[:_HEAD] + words[-_TAIL:]
    scene = 1 + SCENES.index(phase) + len(SCENES) * is_title
    encoded = Encoded(words, [], [pieces.ids["[CLS]"], pieces.ids[f"[unused{scene}]"]], [0, 0])
    for word, hint in zip(words, _in_titles([w[0] for w in words], titles), strict=True):
        spelt = _SPOKEN.get(word[0][0]) or (word[1] or word[0]).replace("\u2019", "'")
        ids = pieces.of_word(spelt)[:_PIECES_A_WORD]
        encoded.starts.append(len(encoded.pieces))
        encoded.pieces.extend(ids)
        encoded.hints.extend([hint + 3 * word[0].istitle()] * len(ids))
    encoded.pieces.append(pieces.ids["[SEP]"])
    encoded.hints.append(0)
    return encoded


def tag(
    text: str, phase: str, tuning: ReadingTuning, titles: Sequence[str] = (), is_title: bool = False
) -> list[Part]:
    """`is_title` says that the whole text is the title of a well-known film."""
    model = _model()
    words, starts, pieces, hints = encode(text, phase, titles, is_title, model.pieces)
    if not words:
        return []
    outputs = model.run({"pieces": pieces, "hints": hints})
    acts, breaks, marks, senses = (each[starts] for each in outputs)
    acts, marks, senses = _normal(acts), np.exp(_normal(marks)), np.exp(_normal(senses))
    parts: list[Part] = []
    for first, last in pairwise(_cuts(acts, breaks)):
        mean = np.exp(acts[first:last]).mean(0).tolist()
        chances = dict(zip(model.names["labels"], mean, strict=True))
        act, chance = _likeliest(chances, tuning)
        end = words[last].start() if last < len(words) else len(text)
        films, things = (
            _marked(text, words[first:last], marks[first:last], MARKS.index(kind))
            for kind in ("film", "thing")
        )
        said = text[words[first].start() : end].strip()
        act = act if any(word[1] is None for word in words[first:last]) or not parts else FILLER
        detail = sum(chances[each] for each in ("describe", "clue", "deny", "fix"))
        sensed = _sensed(text, words[first:last], senses[first:last], tuning)
        parts.append(Part(act, said, films, things, chance, chances["describe"], detail, sensed))
    return parts


def senses_in(wish: str, tuning: ReadingTuning) -> list[Sense]:
    """For a text that is known to be a wish."""
    parts = tag(wish, "recommendation", tuning) if wish.strip() else []
    return [sense for part in parts for sense in part.senses or ()]


@cache
def _model() -> Transformer:
    return Transformer(WEIGHTS)


def _normal(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(scores - np.logaddexp.reduce(scores, 1, keepdims=True))


def _sensed(
    text: str, words: list[re.Match[str]], chances: NDArray[np.float32], tuning: ReadingTuning
) -> tuple[Sense, ...]:
    """The stretches of words with one sense. A change of sense costs, so that none is split."""
    cuts = _cuts(np.log(chances + 1e-9), np.full(len(words), -tuning.change_of_sense, np.float32))
    found, names = [], _model().names["senses"]
    for first, last in pairwise(cuts):
        mean = chances[first:last].mean(0)
        if (name := names[int(mean.argmax())]) != NO_SENSE and mean.max() >= tuning.least_sense:
            found.append(Sense(name, text[words[first].start() : words[last - 1].end()]))
    return tuple(found)


def _likeliest(chances: dict[str, float], tuning: ReadingTuning) -> tuple[str, float]:
    """Acts to the same effect pool their chances, so that a split vote does not lose."""
    pooled = dict(chances)
    for kin in (*_KIN, {act for act in chances if act.startswith("ask.")}):
        pooled |= dict.fromkeys(kin, sum(chances[act] for act in kin))
    act = max(chances, key=lambda act: (pooled[act], chances[act]))
    if act.startswith("ask.") and chances[act] < pooled[act] * tuning.clear_topic:
        act = "ask.plot"  # The article may answer anything; a wrong fact answers nothing.
    return act, pooled[act]


def _in_titles(words: list[str], titles: Sequence[str]) -> list[int]:
    """2 within a whole title, 1 for another word of one."""

    def plain(word: str) -> str:
        return fold(word).replace("'", "")

    said = [(place, plain(word)) for place, word in enumerate(words) if word[0].isalnum()]
    hints = [0] * len(words)
    for title in titles:
        own = [plain(word[0]) for word in _WORD.finditer(title) if word[0][0].isalnum()]
        own = own[1:] if own[:1] == ["the"] and own[1:] else own
        for at, (place, word) in enumerate(said):
            if word in own and word not in _SMALL_WORDS:
                hints[place] = max(hints[place], 1)
            if [word for _, word in said[at : at + len(own)]] == own:
                for inside, _ in said[at : at + len(own)]:
                    hints[inside] = 2
    return hints


def _cuts(acts: NDArray[np.float32], breaks: NDArray[np.float32]) -> list[int]:
    """Where the parts start, by Viterbi's search: a new one earns the log odds of a break."""
    best, starts = acts[0], np.zeros(acts.shape[1], int)
    last_start = [0]
    for place in range(1, len(acts)):
        anew = best.max() + breaks[place]
        starts = np.where(anew > best, place, starts)
        best = np.maximum(best, anew) + acts[place]
        last_start.append(int(starts[best.argmax()]))
    cuts = [len(acts)]
    while cuts[0]:
        cuts.insert(0, last_start[cuts[0] - 1])
    return cuts


def _marked(
    text: str, words: list[re.Match[str]], marks: NDArray[np.float32], opening: int
) -> tuple[str, ...]:
    spans: list[list[int]] = []
    is_open = False
    for word, (opens, goes_on) in zip(words, marks[:, opening : opening + 2].tolist(), strict=True):
        was_open, is_open = is_open, opens + goes_on > 0.5
        if is_open and was_open and goes_on > opens:
            spans[-1][1] = word.end()
        elif is_open:
            spans.append([word.start(), word.end()])
    return tuple(text[start:end] for start, end in spans)
