"""Find the parts of a plot that match a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.catalog.written import note_on
from moviefinder.language.text import sentences, shorten
from moviefinder.search.analysis import stems, words
from moviefinder.search.reading import Reading
from moviefinder.search.weights import Weights
from moviefinder.settings.advanced import PassageTuning

NOTE_LABEL = "Model-written note: "
Cover = dict[int, float]
"""By place in the description, the weight that a text matches."""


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
        self._telling = tuning.highlight_share * float(reading.weights.max(initial=0))
        close = weights.closeness[reading.known] >= 255 * tuning.min_closeness
        places = [*range(len(reading.terms)), *np.nonzero(close)[0].tolist()]
        terms = np.append(reading.terms, weights.neighbours[reading.known][close])
        strengths = np.append(np.ones(len(close)), weights.closeness[reading.known][close] / 255)
        values = strengths * reading.weights[places]
        # A plot's word stands for the one term of the description that it serves best.
        order = values.argsort().tolist()
        self._matches = {
            term: (places[at], value)
            for at, term, value in zip(
                order, terms[order].tolist(), values[order].tolist(), strict=True
            )
        }

    def shares(self, texts: Sequence[str]) -> list[float]:
        """For each text, from 0 to 1, the share of the description's weight that it covers."""
        covers = (self._cover(self._vocabulary.terms(text)) for text in texts)
        return [min(sum(cover.values()) / self._total, 1.0) for cover in covers]

    def evidence(self, film: Film, count: int, spoilers: bool) -> Evidence:
        lines, ending = plot_sentences(film, self._tuning)
        covers = [self._cover(self._vocabulary.rough_terms(line)) for line in lines]
        chosen = _covering(covers, count, self._tuning.further_share)
        held_back = 0 if spoilers else sum(number >= ending for number in chosen)
        if held_back:
            chosen = _covering(covers[:ending], count, self._tuning.further_share)
        shown = [shorten(lines[number], self._tuning.sentence_chars) for number in sorted(chosen)]
        best = max((sum(covers[number].values()) for number in chosen), default=0)
        if count and (remembered := self._remembered(film, best, spoilers)):
            shown = [NOTE_LABEL + remembered, *shown[: count - 1]]
        tokens = " ".join(shown).replace(NOTE_LABEL, "").replace("-", " ").split()
        terms = self._vocabulary.rough_terms(" ".join(tokens))
        matched = {
            words(token)[0]
            for token, term in zip(tokens, terms, strict=True)
            if term in self._matches and self._matches[term][1] >= self._telling
        }
        return Evidence(shown, sorted(matched), held_back)

    def _remembered(self, film: Film, to_beat: float, spoilers: bool) -> str:
        """The piece of the film's viewer note that matches better than its plot does, if any."""
        lines = sentences(note_on(film))
        if not spoilers:  # A note keeps its ending for last, but may have a twist before that.
            lines = lines[: len(lines) - max(1, round(self._tuning.ending_share * len(lines)))]
        gains = [sum(self._cover(self._vocabulary.rough_terms(line)).values()) for line in lines]
        best = max(gains, default=0)
        return (
            shorten(lines[gains.index(best)], self._tuning.sentence_chars) if best > to_beat else ""
        )

    def _cover(self, terms: Iterable[int]) -> Cover:
        return dict(
            sorted(map(self._matches.__getitem__, filter(self._matches.__contains__, terms)))
        )


def _covering(covers: list[Cover], count: int, least_share: float) -> list[int]:
    """Up to `count` sentences, each adding most to what the ones before it match."""
    chosen: list[int] = []
    gains = [sum(cover.values()) for cover in covers]
    least = least_share * max(gains, default=0)
    while len(chosen) < count and max(gains, default=0) > least:
        chosen.append(gains.index(max(gains)))
        known = {place for number in chosen for place in covers[number]}
        gains = [sum(map(cover.__getitem__, cover.keys() - known)) for cover in covers]
    return chosen


def with_most_of(text: str, films: Sequence[Film]) -> list[Film]:
    """The films whose articles hold most of the text's words, and at least half."""
    wanted = set(stems(text))
    stories = (stems(" ".join([film.title, film.lead, film.plot, *film.tags])) for film in films)
    counts = [len(wanted.intersection(story)) for story in stories]
    most = max([*counts, len(wanted) / 2, 0.5])
    return [film for film, count in zip(films, counts, strict=True) if count == most]
