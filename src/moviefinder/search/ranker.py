"""Score candidates: a quick linear blend for many, and a small network for the best of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from moviefinder.language.clues import Clues, Span
from moviefinder.search.documents import TRAIT_GROUPS, TRAITS, Documents, Floats, Ints
from moviefinder.search.matching import Matches, sparse_scores
from moviefinder.search.profiles import FAME, VECTOR_SCALE, Profiles, film_sides
from moviefinder.search.reading import ERAS, Reading, length_of, unit
from moviefinder.search.weights import Weights

BLEND = ("dense", "recalled dense", "sparse", "recalled sparse", "era", "traits", "late", *FAME)
QUERY_FEATURES = 4
"""The last so many features describe the query alone, and decide the odds of "none of these"."""
_PLAIN_TRAITS = [
    TRAITS.index(name)
    for name in ("animation", "horror", "family", "drama", "English", "Indian", "television")
]
_GROUP_STARTS = np.cumsum([0, *map(len, TRAIT_GROUPS)])[:-1]
_RATED = FAME.index("rated")


@dataclass(frozen=True)
class Ranker:
    weights: Weights
    documents: Documents
    profiles: Profiles
    recalled_vectors: NDArray[np.int8]
    has_ratings: bool

    def blend_inputs(self, reading: Reading, rows: Ints) -> Floats:
        """A row a film, and a column for each of `BLEND`."""
        slots, sides = self.profiles.slots[rows], film_sides(self.documents, rows)
        eras = len(ERAS)
        columns = (
            self.profiles.similarity(rows, reading.vector),
            self.recalled_vectors[slots].astype(np.float32) @ (reading.vector / VECTOR_SCALE),
            *sparse_scores(reading, rows, slots, self.documents, self.weights),
            sides[:, :eras] @ reading.side[:eras],
            sides[:, eras:] @ reading.side[eras:],
            _lateness(self.documents.years[rows], reading.clues),
        )
        return np.hstack([np.stack(columns, 1), self.fame(rows)])

    def fame(self, rows: Ints) -> Floats:
        fame = self.profiles.fame[rows]
        fame[:, _RATED] *= self.has_ratings
        return fame

    def features(
        self, reading: Reading, rows: Ints, blend_inputs: Floats, hints: Sequence[int]
    ) -> Floats:
        """`hints` are the rows of films that the description compares its film to."""
        slots = self.profiles.slots[rows]
        hint = unit(self.profiles.vectors[list(hints)].sum(0, dtype=np.float32))
        recalled = self.weights.recalled_bounds[slots + 1] - self.weights.recalled_bounds[slots]
        query = (
            np.log1p(len(reading.sequence)),
            length_of(reading.weights),
            reading.weights[:3].sum(),
            self.has_ratings,
        )
        return np.vstack(
            [
                blend_inputs.T,
                blend_inputs @ self.weights.blend,
                Matches(reading, rows, slots, self.documents, self.weights).features(),
                *self._date_features(reading, rows),
                *self._trait_features(reading, rows),
                np.log1p(np.diff(self.documents.bounds[rows])[:, :-1].T),
                np.log1p(np.where(slots >= 0, recalled, 0)),
                self.documents.ratings[rows, 0] * self.has_ratings,
                self.profiles.similarity(rows, hint),
                np.isin(rows, hints),
                np.repeat(np.array(query)[:, None], len(rows), 1),
            ],
            dtype=np.float32,
        ).T

    def logits(self, features: Floats) -> tuple[Floats, float]:
        """Each film's logit, and that of the film being none of them."""
        weights, hidden = self.weights, features
        for layer in (weights.ranker_input, weights.ranker_hidden):
            hidden = np.maximum(hidden @ layer[:-1] + layer[-1], 0)
        size = hidden.shape[1]
        logits = hidden @ weights.ranker_output[:size] + features @ weights.ranker_output[size:]
        none = features[0, -QUERY_FEATURES:] @ weights.none_logit[:-1] + weights.none_logit[-1]
        return logits, float(none)

    def _date_features(self, reading: Reading, rows: Ints) -> list[Floats]:
        years = self.documents.years[rows].astype(np.float32)
        known, clues = years > 0, reading.clues
        # Among the sources a missing year marks a stray record, but users often leave it out.
        is_sound = known | self.documents.promoted[rows]
        columns = [is_sound, np.where(known, years, 1990).clip(1920, ERAS[-1]) - 1990]
        for spans in (clues.made, clues.seen, clues.story):
            after, before = _overshoot(years, spans)
            stated = known * bool(spans)
            columns += [stated, stated * np.log1p(after), stated * np.log1p(before)]
        return [np.asarray(column, np.float32) for column in columns]

    def _trait_features(self, reading: Reading, rows: Ints) -> list[Floats]:
        traits = self.documents.traits[rows]
        lift = reading.side[len(ERAS) :]
        chance = 1 / (1 + np.exp(-lift - self.weights.side_base[len(ERAS) :]))
        surprise = np.log(np.where(traits > 0, chance, 1 - chance) + 1e-3) * (traits >= 0)
        stated = np.zeros(len(TRAITS), np.float32)
        for name, holds in reading.clues.traits:
            stated[TRAITS.index(name)] = 1 if holds else -1
        agreement = stated * np.where(traits < 0, 0, 2 * traits - 1)
        by_group = [(traits > 0) * lift, surprise, agreement > 0, agreement < 0]
        return [
            *(np.add.reduceat(part, _GROUP_STARTS, 1, np.float32).T for part in by_group),
            traits[:, _PLAIN_TRAITS].T.astype(np.float32),
            surprise[:, _PLAIN_TRAITS[:3]].T,
            agreement[:, _PLAIN_TRAITS[0]],
        ]


def _lateness(years: Ints, clues: Clues) -> Floats:
    """How far each film is past the last year in which it is said to have been made or seen."""
    last = max((last for _, last in (*clues.made, *clues.seen)), default=9999)
    return np.asarray((years - last - 1).clip(0, 25) / 10, np.float32)


def _overshoot(years: Floats, spans: Sequence[Span]) -> tuple[Floats, Floats]:
    """How many years after, and how many before, the nearest span each year is."""
    first, last = np.array(spans or [(0, 0)], np.float32).T[:, :, None]
    offsets = years - years.clip(first, last)
    nearest = offsets[np.abs(offsets).argmin(0), np.arange(len(years))]
    return nearest.clip(0), (-nearest).clip(0)
