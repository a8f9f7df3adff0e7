"""The weights of the signals for each intent, and the candidates that they rank."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.recommend.signals import PARTS, SIGNALS
from moviefinder.search.documents import Floats, Ints

Aim = Literal["for_me", "similar", "trending"]
LEARNED = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Blend:
    matrix: Floats
    """A row for each of `SIGNALS`: the weights of its parts, and 0 for the others."""

    @classmethod
    def load(cls, aim: Aim, overrides: Mapping[Any, float]) -> Self:
        learned = json.loads(LEARNED.read_text("utf-8"))[aim]
        matrix = np.zeros((len(SIGNALS), len(PARTS)), np.float32)
        for row, signal in zip(matrix, SIGNALS, strict=True):
            weight = overrides.get(signal, learned[signal]["weight"])
            row[:] = [weight * learned[signal]["parts"].get(part, 0) for part in PARTS]
        return cls(matrix)

    def rank(
        self, parts: Floats, allowed: NDArray[np.bool_], per_source: int, bonus: Floats | float = 0
    ) -> tuple[Ints, Floats]:
        """The candidates' rows, best first, and their scores."""
        signals = self.matrix @ parts
        signals[-1] += bonus
        # Among films that a source finds equally near, the better known are worth the places.
        standing = np.where(allowed, signals[-1], -np.inf)
        found = [best(source + standing, per_source) for source in (*signals[:-1], 0)]
        rows = np.unique(np.concatenate(found))
        scores = signals[:, rows].sum(0)
        order = np.argsort(-scores, kind="stable")
        return rows[order], scores[order]


def best(scores: Floats, count: int) -> Ints:
    """The places of the highest finite scores, in no order."""
    places = np.flatnonzero(scores > -np.inf)
    if len(places) <= count:
        return places
    return places[np.argpartition(-scores[places], count)[:count]]
