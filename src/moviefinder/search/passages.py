"""Find the parts of a plot that match a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.catalog.written import note_on
from moviefinder.language.text import sentences, shorten
from moviefinder.search.analysis import plain_words, stems
from moviefinder.search.documents import Floats, SplitTerms
from moviefinder.search.reading import Reading
from moviefinder.search.weights import Weights
from moviefinder.settings.advanced import PassageTuning

NOTE_LABEL = "Model-written note: "


@dataclass(frozen=True)
class Evidence:
    sentences: list[str]
    matched: list[str]
    """The folded words of those sentences that match the description."""
    held_back: int
    """How many better sentences were passed over because they give the ending away."""


@dataclass(frozen=True)
class Passage:
    number: int
    """Counts from 1 within the film."""
    text: str
    is_ending: bool


def plot_sentences(film: Film, tuning: PassageTuning) -> tuple[list[str], int]:
    """The film's sentences, and where among them the ending starts."""
    lines = sentences(film.plot or film.lead)
    has_ending = film.plot and len(lines) >= tuning.ending_from
    length = max(1, round(tuning.ending_share * len(lines))) if has_ending else 0
    return lines, len(lines) - length


def passages_of(film: Film, size: int, tuning: PassageTuning) -> list[Passage]:
    """Runs of whole sentences of about `size` characters; none reaches into the ending."""
    lines, ending = plot_sentences(film, tuning)
    runs: list[tuple[str, bool]] = []
    for number, line in enumerate(lines):
        if runs and number != ending and len(runs[-1][0]) + len(line) < size:
            runs[-1] = (f"{runs[-1][0]} {line}", number >= ending)
        else:
            runs.append((shorten(line, 2 * size), number >= ending))
    return [Passage(number, *run) for number, run in enumerate(runs, 1)]


class TextScorer:
    """Measures how much of one description each piece of text holds."""

    def __init__(self, reading: Reading, weights: Weights, tuning: PassageTuning) -> None:
        self._tuning = tuning
        self._vocabulary, self._total = weights.vocabulary, max(float(reading.weights.sum()), 1e-9)
        close = weights.closeness[reading.known] >= 255 * tuning.min_closeness
        places = np.append(np.arange(len(reading.terms)), np.nonzero(close)[0])
        terms = np.append(reading.terms, weights.neighbours[reading.known][close])
        strengths = np.append(np.ones(len(close)), weights.closeness[reading.known][close] / 255)
        values = (strengths * reading.weights[places]).astype(np.float32)
        # A plot's word stands for the one term of the description that it serves best.
        order = np.argsort(-values, kind="stable")
        self._wanted, first = np.unique(terms[order], return_index=True)
        self._padded = np.append(self._wanted, -1)  # For a term beyond them all.
        self._places, self._values = places[order[first]], values[order[first]]
        is_telling = self._values >= tuning.highlight_share * reading.weights.max(initial=0)
        self._size, self._telling = len(reading.terms), set(self._wanted[is_telling].tolist())

    def shares(self, texts: Sequence[str]) -> list[float]:
        """For each text, from 0 to 1, the share of the description's weight that it covers."""
        return [*np.minimum(self._covers(self._split(texts)).sum(1) / self._total, 1).tolist()]

    def evidence(
        self, film: Film, count: int, spoilers: bool, indexed: SplitTerms | None = None
    ) -> Evidence:
        """`indexed` is the plot as the index has it, which saves reading it again."""
        lines, ending = plot_sentences(film, self._tuning)
        if indexed is None or len(indexed.breaks) != len(lines) + 1:
            indexed = self._split(lines)
        covers = self._covers(indexed)
        chosen = _covering(covers, count, self._tuning.further_share)
        held_back = 0 if spoilers else sum(number >= ending for number in chosen)
        if held_back:
            chosen = _covering(covers[:ending], count, self._tuning.further_share)
        shown = [shorten(lines[number], self._tuning.sentence_chars) for number in sorted(chosen)]
        best = covers[chosen[0]].sum() if chosen else 0
        if count and (remembered := self._remembered(film, best, spoilers)):
            shown = [NOTE_LABEL + remembered, *shown[: count - 1]]
        written = set(plain_words(" ".join(shown).replace(NOTE_LABEL, "")))
        matched = sorted(word for word in written if self._vocabulary.term(word) in self._telling)
        return Evidence(shown, matched, held_back)

    def _remembered(self, film: Film, to_beat: float, spoilers: bool) -> str:
        """The piece of the film's viewer note that matches better than its plot does, if any."""
        lines = sentences(note_on(film))
        if not spoilers:  # A note keeps its ending for last, but may have a twist before that.
            lines = lines[: len(lines) - max(1, round(self._tuning.ending_share * len(lines)))]
        if not lines or (gains := self._covers(self._split(lines)).sum(1)).max() <= to_beat:
            return ""
        return shorten(lines[gains.argmax()], self._tuning.sentence_chars)

    def _split(self, texts: Sequence[str]) -> SplitTerms:
        parts = [self._vocabulary.terms(text) for text in texts]
        breaks = np.array([0, *accumulate(map(len, parts))])
        return SplitTerms(np.fromiter(chain(*parts), np.int64), breaks)

    def _covers(self, texts: SplitTerms) -> Floats:
        """By text and by place in the description, the weight that is matched."""
        covers = np.zeros((len(texts.breaks) - 1, self._size), np.float32)
        at = self._wanted.searchsorted(texts.terms)
        [positions] = np.nonzero(self._padded[at] == texts.terms)
        found = at[positions]
        cells = (texts.breaks.searchsorted(positions, "right") - 1, self._places[found])
        np.maximum.at(covers, cells, self._values[found])
        return covers


def _covering(covers: Floats, count: int, least_share: float) -> list[int]:
    """Up to `count` sentences, each adding most to what the ones before it match."""
    chosen: list[int] = []
    gains = covers.sum(1)
    least = least_share * gains.max(initial=0)
    while len(chosen) < count and gains.max(initial=0) > least:
        chosen.append(int(gains.argmax()))
        gains = covers @ ~covers[chosen].any(0)
    return chosen


def with_most_of(text: str, films: Sequence[Film]) -> list[Film]:
    """The films whose articles hold most of the text's words, and at least half."""
    wanted = set(stems(text))
    stories = (stems(" ".join([film.title, film.lead, film.plot, *film.tags])) for film in films)
    counts = [len(wanted.intersection(story)) for story in stories]
    most = max([*counts, len(wanted) / 2, 0.5])
    return [film for film, count in zip(films, counts, strict=True) if count == most]
