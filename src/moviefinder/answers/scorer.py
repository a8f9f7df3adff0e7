"""Find the sentences of a film's article that answer a question, with a small transformer."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.language.text import sentences
from moviefinder.language.transformer import Pieces, Transformer
from moviefinder.search.passages import plot_sentences
from moviefinder.settings.advanced import PassageTuning

Place = Literal["lead", "opening", "middle", "ending"]
WEIGHTS = Path(__file__).with_name("scorer.onnx")
HINTS = 2 + len(get_args(Place))
_THREADS = 2
_WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*|\S")
_QUESTION_WORDS, _WORDS_BEFORE, _SENTENCE_WORDS, _ANSWER_WORDS = 30, 12, 70, 10


@dataclass(frozen=True)
class Sentence:
    text: str
    place: Place
    number: int
    """From 0, within the lead or within the plot."""
    before: str = ""

    @property
    def name(self) -> str:
        return f"{'L' * (self.place == 'lead')}{self.number}"


@dataclass(frozen=True)
class Scored:
    sentence: Sentence
    logit: float
    """The log odds that it answers the question."""
    words: str
    """Those that answer it, if any do."""
    words_chance: float


class Encoded(NamedTuple):
    words: list[re.Match[str]]
    starts: list[int]
    """The first piece of each word of the sentence."""
    pieces: list[int]
    hints: list[int]


def sentences_of(film: Film, tuning: PassageTuning) -> list[Sentence]:
    lead, (plot, ending) = sentences(film.lead), plot_sentences(film, tuning)
    found = [Sentence(text, "lead", n, lead[n - 1] if n else "") for n, text in enumerate(lead)]
    for n, text in enumerate(plot if film.plot else ()):
        place: Place = "ending" if n >= ending else "middle" if n > 1 else "opening"
        found.append(Sentence(text, place, n, plot[n - 1] if n else ""))
    return found


def encode(question: str, sentence: Sentence, pieces: Pieces) -> Encoded:
    """The start of the sentence before comes too, as it tells whom "she" means."""

    def ids_of(text: str, limit: int) -> list[int]:
        return [piece for word in _WORD.findall(text)[:limit] for piece in pieces.of_word(word)]

    asked = [pieces.ids["[CLS]"], *ids_of(question, _QUESTION_WORDS), pieces.ids["[SEP]"]]
    before = ids_of(sentence.before, _WORDS_BEFORE)
    ids, starts = asked + before, []
    words = list(_WORD.finditer(sentence.text))[:_SENTENCE_WORDS]
    for word in words:
        starts.append(len(ids))
        ids += pieces.of_word(word[0].replace("\u2019", "'"))
    ids = [*ids[: Transformer.LONGEST - 1], pieces.ids["[SEP]"]]
    starts = [start for start in starts if start < len(ids)]
    hints = (
        [0] * len(asked)
        + [1] * len(before)
        + [2 + get_args(Place).index(sentence.place)] * len(ids)
    )
    return Encoded(words, starts, ids, hints[: len(ids)])


def scored(question: str, lines: Sequence[Sentence]) -> list[Scored]:
    """The best first."""
    _model()  # Loaded once, before the threads need it.
    with ThreadPoolExecutor(_THREADS) as pool:
        return sorted(pool.map(partial(_score, question), lines), key=lambda each: -each.logit)


def _score(question: str, sentence: Sentence) -> Scored:
    model = _model()
    words, starts, pieces, hints = encode(question, sentence, model.pieces)
    relevance, ends = model.run({"pieces": pieces, "hints": hints})
    if not starts:
        return Scored(sentence, float(relevance[0]), "", 0)
    firsts, lasts = np.exp(ends - np.logaddexp.reduce(ends))[starts].T
    chances = np.tril(np.triu(np.outer(firsts, lasts)), _ANSWER_WORDS)
    first, last = np.unravel_index(chances.argmax(), chances.shape)
    answer = sentence.text[words[first].start() : words[last].end()]
    return Scored(sentence, float(relevance[0]), answer, float(chances.max()))


@cache
def _model() -> Transformer:
    return Transformer(WEIGHTS)
