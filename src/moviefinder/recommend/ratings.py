"""MovieLens's single ratings."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.catalog.film import Film
from moviefinder.recommend.profile import DISLIKED, LIKED, SEEN
from moviefinder.search.documents import Floats, Ints

RATINGS_FILE = "ratings.csv"
LIKED_FROM, DISLIKED_TO = 4, 2


@dataclass(frozen=True)
class Ratings:
    """One entry a rating, by person and then by time."""

    people: Ints
    movies: Ints
    rows: Ints
    """In the catalogue, or -1."""
    stars: Floats
    times: Ints

    @classmethod
    def read(cls, path: Path, films: Iterable[tuple[int, Film]]) -> Self:
        table = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
        # The file lists ratings of the same second by film id, which is no order of viewing.
        ties = np.random.default_rng(0).random(len(table))
        table = table[np.lexsort((ties, table[:, 3], table[:, 0]))]
        people, movies, _, times = table.astype(int).T
        row_of = {film.movielens_id: row for row, film in films}
        rows = np.array([row_of.get(movie, -1) for movie in movies.tolist()])
        people = np.unique(people, return_inverse=True)[1]
        return cls(people, movies, rows, table[:, 2].astype(np.float32), times)

    def only(self, kept: NDArray[np.bool_] | Ints) -> Self:
        columns = (self.people, self.movies, self.rows, self.stars, self.times)
        return type(self)(*(column[kept] for column in columns))  # type: ignore[arg-type]

    @property
    def values(self) -> Floats:
        """As the blend's weights were fitted to them."""
        verdicts = [self.stars >= LIKED_FROM, self.stars <= DISLIKED_TO]
        return np.select(verdicts, [LIKED, DISLIKED], SEEN).astype(np.float32)
