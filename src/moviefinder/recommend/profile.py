"""The films that a list of recommendations starts from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from moviefinder.search.documents import Floats, Ints
from moviefinder.tastes.store import Kind

# The index stores ratings as these values, and the blend's weights were fitted to them.
LIKED, SEEN, DISLIKED = 1.0, 0.4, -0.3
# Of a film's marks, the first of these counts.
_ORDER: dict[Kind, int] = {"disliked": 0, "liked": 1, "seen": 2, "want_to_see": 3}
_HALF_LIFE, _LASTING = 6, 0.1  # They shape the parts that the blend's weights were fitted to.


@dataclass(frozen=True)
class Profile:
    rows: Ints
    """The latest first."""
    values: Floats
    """How well each film was liked, up to 1."""
    moments: Ints
    """Rising from 0; films marked together share one."""

    @classmethod
    def of_films(cls, rows: Sequence[int]) -> Self:
        return cls(np.array(rows, int), np.ones(len(rows), np.float32), np.zeros(len(rows), int))

    @classmethod
    def of_marks(
        cls, marks: Iterable[Sequence[Any]], row_of: Callable[[str], int | None], want_to_see: float
    ) -> Self:
        """From `Tastes.marks`."""
        kinds: dict[int, Kind] = {}
        moments: dict[tuple[int, str], int] = {}
        when = []
        for film_id, kind, version, date in marks:
            if (row := row_of(film_id)) is None:
                continue
            if row not in kinds:
                when.append(moments.setdefault((version, date), len(moments)))
            elif _ORDER[kinds[row]] < _ORDER[kind]:
                continue
            kinds[row] = kind
        worth = {"disliked": DISLIKED, "liked": LIKED, "seen": SEEN, "want_to_see": want_to_see}
        values = np.array([worth[kind] for kind in kinds.values()], np.float32)
        return cls(np.array([*kinds], int), values, np.array(when, int))

    @property
    def signals(self) -> int:
        """How many films speak for others."""
        return int(np.count_nonzero(self.values > 0))

    def weights(self, half_life: float = _HALF_LIFE, lasting: float = _LASTING) -> Floats:
        """The values, halved towards `lasting` for every `half_life` films marked since."""
        fading = 0.5 ** (np.arange(len(self.rows)) / half_life)
        shared = np.bincount(self.moments, fading) / np.bincount(self.moments).clip(1)
        return np.asarray(self.values * (lasting + shared[self.moments]), np.float32)

    def shares(self) -> Floats:
        """The weights, with the positive ones summing to 1."""
        weights = self.weights()
        return np.asarray(weights / (weights.clip(0).sum() or 1), np.float32)
