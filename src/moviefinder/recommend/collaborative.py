"""What people with the same tastes liked, from the MovieLens ratings."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from moviefinder.catalog.storage import Catalog
from moviefinder.recommend.profile import LIKED, Profile
from moviefinder.recommend.ratings import Ratings
from moviefinder.search.documents import Floats, Ints

FILE = "collaborative-1.npz"
_RIDGE = 200
_REACH, _BACKWARDS, _LATEST_HALF_LIFE = 12, 0.7, 3
_STEPS = np.arange(-3 * _REACH, 3 * _REACH + 1)
_KERNEL = np.exp(-abs(_STEPS) / _REACH) * np.where(_STEPS < 0, _BACKWARDS, _STEPS > 0)
_SCALE_FROM = 20
_FEW_RATINGS = 15


@dataclass(frozen=True)
class Collaborative:
    """The ratings, by person and time, and EASE (Steck 2019) in its dual form.

    With few people and many films, the inverse is taken over people, so a new user is folded in
    by three sparse products and no film-by-film matrix exists.
    """

    people: Ints
    films: Ints
    """Places in `rows`."""
    values: Floats
    rows: Ints
    """The catalogue row of each rated film."""
    inverse: Floats
    leverage: Floats

    @classmethod
    def train(cls, ratings: Ratings) -> Self:
        ratings = ratings.only(ratings.rows >= 0)
        rows, films = np.unique(ratings.rows, return_inverse=True)
        names, people = np.unique(ratings.people, return_inverse=True)
        values = ratings.values.clip(0)
        matrix = np.zeros((len(names), len(rows)), np.float32)
        matrix[people, films] = values
        inverse = np.linalg.inv(matrix @ matrix.T + _RIDGE * np.eye(len(names))).astype(np.float32)
        return cls(people, films, values, rows, inverse, (matrix * (inverse @ matrix)).sum(0))

    def save(self, folder: Path) -> None:
        np.savez(folder / FILE, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, folder: Path, catalog: Catalog) -> Self:
        with np.load(folder / FILE) as arrays:
            model = cls(**arrays)
        # A film that was replaced since set-up keeps its ratings, in its new row.
        rows = model.rows.copy()
        moved = np.flatnonzero(np.isin(rows, catalog.retired_rows()))
        for place, film_id in zip(moved, catalog.ids_at(rows[moved]), strict=True):
            rows[place] = catalog.row_of(film_id) or rows[place]
        return replace(model, rows=rows)

    def scores(self, profile: Profile, size: int) -> tuple[Floats, Floats] | None:
        """By catalogue row: EASE's score, and how often the film was liked close in time to the
        profile's latest. The best are about 1. None if nobody rated the profile's films."""
        counts = np.bincount(self.films)
        taste = self._by_film(profile.rows, profile.weights(), size)
        if not (support := counts[taste > 0].sum()):
            return None
        overlap = np.bincount(self.people, self.values * taste[self.films])
        blend = self.inverse @ overlap.astype(np.float32)
        alike = np.bincount(self.films, self.values * blend[self.people]) / (1 - self.leverage)

        latest = self._by_film(profile.rows, profile.weights(_LATEST_HALF_LIFE, 0).clip(0), size)
        # A gap between people keeps one's last film from counting as near the next one's first.
        places = np.arange(len(self.films)) + self.people * (len(_KERNEL) // 2)
        line = np.zeros(places[-1] + len(_KERNEL), np.float32)
        line[places] = (latest / (counts + 3) ** 0.75)[self.films]
        spread = np.convolve(line, _KERNEL.astype(np.float32), "same")[places]
        nearby = np.bincount(self.films, self.values * spread) / (counts + 3) ** 0.3

        scores = np.zeros((2, size), np.float32)
        for part, raw in zip(scores, (alike, nearby), strict=True):
            raw[taste != 0] = 0
            scale = np.sort(raw)[-_SCALE_FROM:].mean()
            part[self.rows] = np.sqrt(raw.clip(0) / max(scale, 1e-9))
        scores *= support / (support + _FEW_RATINGS)
        return scores[0], scores[1]

    def liked_both(self, row: int, others: Ints) -> tuple[Floats, Floats]:
        """For each of `others`: how many liked it and this film, and how many would by chance."""
        people, rows, totals = self._likes
        is_fan = np.zeros(len(self.inverse), bool)
        is_fan[people[rows == row]] = True
        places = others.clip(max=len(totals) - 1)
        both = np.bincount(rows[is_fan[people]], minlength=len(totals))[places]
        return both.astype(np.float32), (totals[places] * is_fan.mean()).astype(np.float32)

    @cached_property
    def _likes(self) -> tuple[Ints, Ints, Ints]:
        """Each like's person and row, and the likes by row; the last row stands for all later."""
        liked = self.values == LIKED
        rows = self.rows[self.films[liked]]
        return self.people[liked], rows, np.bincount(rows, minlength=self.rows.max() + 2)

    def _by_film(self, rows: Ints, weights: Floats, size: int) -> Floats:
        by_row = np.zeros(size, np.float32)
        by_row[rows] = weights
        return by_row[self.rows]
