"""What the weights make of each film: its vector and how well known it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.search.documents import PLOT, Arrays, Documents, Floats, Ints
from moviefinder.search.reading import era_shares, unit
from moviefinder.search.weights import Weights

VECTOR_SCALE = 400
FAME = ("asked", "trained on", "rated", "appeal", "plot length", "has plot")
_BLOCK = 20_000  # Bounds the memory of a build.
_FIRST_UNCOUNTED_YEAR = 2022
# A film too new for the counts, or added by its user, is taken to be modestly well known.
_ASSUMED_ASKED, _ASSUMED_RATINGS = 1, 400


@dataclass(frozen=True)
class Profiles(Arrays):
    vectors: NDArray[np.int8]
    """Unit vectors times `VECTOR_SCALE`."""
    slots: NDArray[np.int32]
    """The film's place among `Weights.asked_ids`, or -1."""
    fame: Floats
    """A column for each of `FAME`."""

    @classmethod
    def of(
        cls,
        film_ids: Sequence[str],
        documents: Documents,
        weights: Weights,
        vectors: Floats | None = None,
    ) -> Self:
        size = weights.table.shape[1]
        small, appeal = np.empty((len(documents), size), np.int8), np.empty(len(documents), "f4")
        for start in range(0, len(documents), _BLOCK):
            rows = slice(start, start + _BLOCK)
            block = _encode(documents, rows, weights) if vectors is None else vectors[rows]
            small[rows] = quantise(block)
            appeal[rows] = np.hstack([block, appeal_facts(documents, rows)]) @ weights.appeal
        slots = np.array([weights.asked_slots.get(name, -1) for name in film_ids], np.int32)
        asked = np.where(slots[:, None] >= 0, weights.asked_counts[slots], 0)
        is_new = documents.years >= _FIRST_UNCOUNTED_YEAR
        assumed = np.maximum(is_new, documents.promoted * (1 + 7 * is_new))
        plot_length = documents.bounds[:, -1] - documents.bounds[:, PLOT]
        ratings = np.maximum(documents.ratings[:, 1], _ASSUMED_RATINGS * assumed)
        columns = (
            np.log1p(np.maximum(asked[:, 0], _ASSUMED_ASKED * (assumed > 0))),
            np.log1p(asked[:, 1]),
            np.log1p(ratings) / 3,
            appeal,
            np.log1p(plot_length) / 3,
            plot_length > 0,
        )
        return cls(small, slots, np.stack(columns, 1, dtype=np.float32))

    def similarity(self, rows: Ints, vector: Floats) -> Floats:
        return np.asarray(self.vectors[rows].astype(np.float32) @ (vector / VECTOR_SCALE))


def film_sides(documents: Documents, rows: Ints | slice) -> Floats:
    """Each film's era and traits, in the order of `Reading.side`."""
    return np.hstack([era_shares(documents.years[rows]), documents.traits[rows] > 0])


def appeal_facts(documents: Documents, rows: slice) -> Floats:
    lengths = np.log1p(np.diff(documents.bounds[rows]), dtype=np.float32) / 5
    return np.hstack([film_sides(documents, rows), lengths])


def recalled(weights: Weights, slot: int) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """The terms of the film's training descriptions, and how many of those used each."""
    first, last = weights.recalled_bounds[slot : slot + 2] if slot >= 0 else (0, 0)
    return weights.recalled_terms[first:last], weights.recalled_counts[first:last]


def recalled_vectors(weights: Weights) -> NDArray[np.int8]:
    """By slot, the vector of the film's training descriptions; the last row, for -1, is zero."""
    vectors = np.zeros((len(weights.asked_counts) + 1, weights.table.shape[1]), np.float32)
    for slot in np.flatnonzero(np.diff(weights.recalled_bounds)):
        terms, counts = recalled(weights, int(slot))
        vectors[slot] = (counts * weights.query_gain[terms]) @ weights.table[terms]
    return quantise(unit(vectors))


def quantise(vectors: Floats) -> NDArray[np.int8]:
    return np.asarray(np.clip(np.rint(vectors * VECTOR_SCALE), -127, 127), np.int8)


def _encode(documents: Documents, rows: slice, weights: Weights) -> Floats:
    table = weights.table * weights.film_gain[:, None]
    vectors = []
    for row in range(len(documents))[rows]:
        known = np.minimum(documents.terms_of(row), len(table) - 1)
        terms, counts = np.unique(known, return_counts=True)
        vectors.append((1 + np.log(counts, dtype=np.float32)) @ table[terms])
    return unit(np.stack(vectors))
