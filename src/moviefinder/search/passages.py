"""Find the parts of a plot that match a text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.search.analysis import words
from moviefinder.search.documents import Floats
from moviefinder.search.reading import Reading
from moviefinder.search.weights import Weights
from moviefinder.text import sentences, shorten

_ENDING_SHARE = 0.28
_SHORTEST_WITH_AN_ENDING = 3
_CLOSE = 0.45
_SENTENCE_CHARS = 400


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


def plot_sentences(film: Film) -> tuple[list[str], int]:
    """The film's sentences, and where among them the ending starts."""
    lines = sentences(film.plot or film.lead)
    has_ending = film.plot and len(lines) >= _SHORTEST_WITH_AN_ENDING
    return lines, len(lines) - (max(1, round(_ENDING_SHARE * len(lines))) if has_ending else 0)


def passages_of(film: Film, size: int) -> list[Passage]:
    """Runs of whole sentences of about `size` characters; none reaches into the ending."""
    lines, ending = plot_sentences(film)
    runs: list[tuple[str, bool]] = []
    for number, line in enumerate(lines):
        if runs and number != ending and len(runs[-1][0]) + len(line) < size:
            runs[-1] = (f"{runs[-1][0]} {line}", number >= ending)
        else:
            runs.append((shorten(line, 2 * size), number >= ending))
    return [Passage(number, *run) for number, run in enumerate(runs, 1)]


class TextScorer:
    """Measures how much of one description each piece of text holds."""

    def __init__(self, reading: Reading, weights: Weights) -> None:
        self._vocabulary, self._weights = weights.vocabulary, reading.weights
        self._matches: dict[int, list[tuple[int, float]]] = {}
        cosines = weights.closeness[reading.known] / 255
        near = weights.neighbours[reading.known]
        for place, rank in np.argwhere(cosines >= _CLOSE).tolist():
            match = (place, float(cosines[place, rank]))
            self._matches.setdefault(int(near[place, rank]), []).append(match)
        for place, term in enumerate(reading.terms.tolist()):
            self._matches.setdefault(term, []).append((place, 1.0))

    def shares(self, texts: Sequence[str]) -> list[float]:
        """For each text, from 0 to 1, the share of the description's weight that it covers."""
        totals = self._cover(texts).sum(1) / max(float(self._weights.sum()), 1e-9)
        return [min(float(total), 1.0) for total in totals]

    def evidence(self, film: Film, count: int, spoilers: bool) -> Evidence:
        lines, ending = plot_sentences(film)
        cover = self._cover(lines)
        best = _covering(cover, count)
        chosen = best if spoilers else _covering(cover[:ending], count)
        shown = [shorten(lines[number], _SENTENCE_CHARS) for number in sorted(chosen)]
        matched = {
            word
            for word in words(" ".join(shown))
            for term in self._vocabulary.word_terms([word])
            if any(self._is_telling(place) for place, _ in self._matches.get(term, ()))
        }
        held_back = 0 if spoilers else sum(number >= ending for number in best)
        return Evidence(shown, sorted(matched), held_back)

    def _is_telling(self, place: int) -> bool:
        return bool(self._weights[place] >= 0.25 * self._weights[0])

    def _cover(self, texts: Sequence[str]) -> Floats:
        cover = np.zeros((len(texts), len(self._weights)), np.float32)
        for number, text in enumerate(texts):
            for term in self._matches.keys() & self._vocabulary.terms(text):
                for place, strength in self._matches[term]:
                    cover[number, place] = max(cover[number, place], strength)
        return cover * self._weights


def _covering(cover: Floats, count: int) -> list[int]:
    """Up to `count` sentences, each adding most to what the ones before it match."""
    chosen: list[int] = []
    least = 0.25 * cover.sum(1).max(initial=0)
    while len(chosen) < count and (gains := cover.sum(1)).max(initial=0) > least:
        chosen.append(int(gains.argmax()))
        cover = (cover - cover[chosen[-1]]).clip(0)
    return chosen
