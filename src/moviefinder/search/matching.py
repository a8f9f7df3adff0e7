"""Where a description's terms, and words close to them, occur in the candidates' texts."""

import numpy as np

from moviefinder.search.documents import ABOUT, PEOPLE, PLOT, TITLE, Documents, Floats, Ints
from moviefinder.search.reading import Reading, length_of
from moviefinder.search.weights import Weights

_MASK = 2**17 - 1
_BLOCK = 8
_K1, _B, _USUAL_LENGTH = 0.9, 0.75, 330
_SOFT_FLOOR = 0.2


def saturate(counts: Floats, lengths: Floats | float) -> Floats:
    """BM25's term frequency. The usual length is fixed, so that adding a film changes no other."""
    return np.asarray(counts / (counts + _K1 * (1 - _B + _B * lengths / _USUAL_LENGTH)), np.float32)


def saturate_recalled(counts: Floats) -> Floats:
    return np.asarray(counts / (counts + np.float32(1)), np.float32)


def find(wanted: Ints, terms: Ints) -> tuple[Ints, Ints]:
    """The positions in `terms` that hold a wanted term, and its place in `wanted`."""
    table = np.zeros(_MASK + 1, np.int16)
    table[wanted & _MASK] = np.arange(1, len(wanted) + 1)
    found = table.take(terms & _MASK)
    positions = np.flatnonzero(found > 0)
    places = found[positions].astype(np.intp) - 1
    true = wanted[places] == terms[positions]
    return positions[true], places[true]


def tally(places: Ints, films: Ints, shape: tuple[int, int], amounts: Ints | None = None) -> Floats:
    counts = np.bincount(places * shape[1] + films, amounts, shape[0] * shape[1])
    return counts.astype(np.float32).reshape(shape)


def recalled_counts(wanted: Ints, slots: Ints, weights: Weights) -> Floats:
    """By wanted term and film, how many training descriptions of the film used the term."""
    starts = weights.recalled_bounds[slots]
    sizes = np.where(slots >= 0, weights.recalled_bounds[slots + 1] - starts, 0)
    films = np.repeat(np.arange(len(slots)), sizes)
    entries = np.arange(len(films)) + (starts - np.cumsum(sizes) + sizes)[films]
    at, places = find(wanted, weights.recalled_terms[entries].astype(np.int32))
    return tally(places, films[at], (len(wanted), len(slots)), weights.recalled_counts[entries[at]])


def sparse_scores(
    reading: Reading, rows: Ints, slots: Ints, documents: Documents, weights: Weights
) -> tuple[Floats, Floats]:
    """Weighted BM25 of each film's own text, and of its training descriptions."""
    terms, bounds = documents.gather(rows)
    positions, places = find(reading.terms, terms)
    films = _owners(positions, bounds[:, 0])
    counts = tally(places, films, (len(reading.terms), len(rows)))
    own = saturate(counts, (bounds[:, -1] - bounds[:, 0]).astype(np.float32))
    remembered = saturate_recalled(recalled_counts(reading.terms, slots, weights))
    return reading.weights @ own, reading.weights @ remembered


class Matches:
    """The matches of one description in a list of films. Tables are by term, then by film."""

    def __init__(
        self, reading: Reading, rows: Ints, slots: Ints, documents: Documents, weights: Weights
    ) -> None:
        self._reading, self._size = reading, len(reading.terms)
        self._terms, self._bounds = documents.gather(rows)
        near = weights.neighbours[reading.known].astype(np.int64)
        wanted = np.concatenate([reading.terms, np.setdiff1d(near, reading.terms)])
        order = wanted.argsort()
        self._near = order[wanted.searchsorted(near, sorter=order)]
        cosines = weights.closeness[reading.known] / np.float32(255)
        self._closeness = ((cosines - _SOFT_FLOOR) / (1 - _SOFT_FLOOR)).clip(0)
        self._positions, self._places = find(wanted, self._terms)
        self._films, self._fields = np.divmod(
            _owners(self._positions, self._bounds[:, :-1].ravel()), PLOT + 1
        )
        self._exact = self._places < self._size
        self._counts = tally(self._places, self._films, (len(wanted), len(rows)))
        self._recalled = recalled_counts(wanted, slots, weights)
        self._weights = weights

    def features(self) -> Floats:
        channels = self._channels()
        views = self._term_views(channels[1])
        pooled = (views @ channels).reshape(-1, len(self._bounds))
        strongest = np.sort(channels[2] * self._reading.weights[:, None], axis=0)[:-4:-1]
        title_length = self._bounds[:, PEOPLE] - self._bounds[:, TITLE]
        return np.vstack(
            [
                pooled,
                np.pad(strongest, ((0, 3 - len(strongest)), (0, 0))),
                channels[5].sum(0) / np.maximum(title_length, 1),
                *self._passages(views[[0, 2, 4]]),
                *self._phrases(),
            ],
            dtype=np.float32,
        )

    def _channels(self) -> Floats:
        size, counts = self._size, self._counts
        lengths = (self._bounds[:, -1] - self._bounds[:, 0]).astype(np.float32)
        present, recalled = np.minimum(counts, 1), saturate_recalled(self._recalled)
        closeness = self._closeness[:, :, None]
        soft_counts = (self._closeness[:, None, :] ** 2 @ counts[self._near])[:, 0]
        in_field = [self._exact & (self._fields == field) for field in (TITLE, PEOPLE, ABOUT)]
        shape = (size, len(lengths))
        return np.stack(
            [
                saturate(counts[:size], lengths),
                present[:size],
                np.maximum(present[:size], (present[self._near] * closeness).max(1)),
                saturate(counts[:size] + soft_counts, lengths),
                counts[:size] / (counts[:size] + 5),
                *(np.minimum(tally(self._places[m], self._films[m], shape), 1) for m in in_field),
                recalled[:size],
                np.maximum(recalled[:size], (recalled[self._near] * closeness).max(1)),
                np.maximum(recalled[:size] - present[:size], 0),
            ]
        )

    def _term_views(self, present: Floats) -> Floats:
        """Several opinions of how much each term matters, for the ranker to weigh."""
        reading, weights = self._reading, self._weights
        rare_here = -np.log((present.sum(1) + 1) / (present.shape[1] + 2))
        others = (
            weights.idf[reading.known] * reading.repeats,
            reading.weights * rare_here,
            reading.weights * reading.in_heading,
            weights.query_gain[reading.known] * reading.repeats,
        )
        names = reading.weights * (1 - weights.lower_case[reading.known])
        scaled = [view / (length_of(view) + 1e-6) for view in others]
        return np.array([reading.weights, *scaled, names], np.float32)

    def _passages(self, views: Floats) -> list[Floats]:
        """How much of the description the best short, medium and long stretch of each film has."""
        # Each close word stands for the one term that it serves best.
        serves, strength = np.zeros(len(self._counts), int), np.zeros(len(self._counts), np.float32)
        order = (self._closeness * self._reading.weights[:, None]).ravel().argsort()
        serves[self._near.ravel()[order]] = order // self._near.shape[1]
        strength[self._near.ravel()[order]] = self._closeness.ravel()[order]
        serves[: self._size], strength[: self._size] = np.arange(self._size), 1

        # Seven empty blocks after each film keep the longest stretch out of the next.
        blocks = (self._bounds[:, -1] - self._bounds[:, 0]) // _BLOCK + 8
        starts = np.cumsum(blocks) - blocks
        block = starts[self._films] + (self._positions - self._bounds[self._films, 0]) // _BLOCK
        cover = np.zeros((self._size, blocks.sum()), np.uint8)
        cells = serves[self._places] * cover.shape[1] + block
        np.maximum.at(cover.reshape(-1), cells, (strength * 255).astype(np.uint8)[self._places])
        best: list[Floats] = []
        for step in (1, 2, 4):
            cover = np.maximum(cover[:, :-step], cover[:, step:])
            scores = views @ cover.astype(np.float32)
            best += list(np.maximum.reduceat(scores, starts, axis=1) / 255)
        return best

    def _phrases(self) -> list[Floats]:
        """Pairs of terms that stand together both in the description and in the film."""
        size, sequence, weights = self._size, self._reading.sequence, self._reading.weights
        adjacent, close = np.zeros((2, size + 1, size + 1), bool)
        adjacent[sequence[:-1], sequence[1:]] = True
        for gap in range(1, 6):
            close[sequence[:-gap], sequence[gap:]] = close[sequence[gap:], sequence[:-gap]] = True
        np.fill_diagonal(close, False)
        positions, places, films, fields = (
            column[self._exact]
            for column in (self._positions, self._places, self._films, self._fields)
        )
        first = np.tile(np.arange(len(places)), 3)
        second = first + np.repeat([1, 2, 3], len(places))
        first, second = first[second < len(places)], second[second < len(places)]
        together = (films[first] == films[second]) & close[places[first], places[second]]
        first, second = first[together], second[together]
        left, right, gaps = places[first], places[second], positions[second] - positions[first]
        pairs = (films[first] * size + np.minimum(left, right)) * size + np.maximum(left, right)
        phrase = (gaps == 1) & adjacent[left, right]
        kinds = (
            phrase,
            gaps <= 3,
            *(phrase & (fields[first] == field) for field in (TITLE, PEOPLE)),
        )
        totals = []
        for kind in kinds:
            film, pair = np.divmod(np.unique(pairs[kind]), size * size)
            by_terms = np.sqrt(weights[pair // size] * weights[pair % size])
            # Two common words, such as "same day", can make a rare pair.
            by_rarity = np.log(len(self._bounds) / np.bincount(pair)[pair]) / (size + 2)
            for value in (by_terms, by_rarity):
                totals.append(np.bincount(film, value, len(self._bounds)).astype(np.float32))
        return totals


def _owners(positions: Ints, starts: Ints) -> Ints:
    """For sorted positions, which of the stretches beginning at `starts` holds each."""
    sizes = np.diff(positions.searchsorted(starts), append=len(positions))
    return np.repeat(np.arange(len(starts)), sizes)
