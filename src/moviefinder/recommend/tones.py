"""How each film feels and whom it suits: model-labelled if it is well known, or else estimated."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.recommend.audience import HORROR, USUAL_AGES
from moviefinder.search.documents import Floats, Ints
from moviefinder.search.index import Index
from moviefinder.search.profiles import VECTOR_SCALE, film_sides
from moviefinder.settings.advanced import ToneTuning
from moviefinder.settings.resources import packaged

MOODS = {
    **{name: name for name in "cosy funny silly romantic sad bleak tense scary creepy".split()},
    **{name: name for name in "thoughtful inspiring epic exciting quirky stylish".split()},
    **{name: name for name in "gritty satirical magical campy".split()},
    "feelgood": "feel-good",
    "mindbending": "mind-bending",
    "slow": "unhurried",
}
"""Each with its name in a reply."""
INTENSITIES = {"scary": "fright", "gore": "violence", "sex": "sex", "heavy": "heaviness"}
_BLOCK = 4096


class Label(NamedTuple):
    age: int
    """The youngest that the film suits."""
    levels: list[int]
    """From 0 to 3, for each of `INTENSITIES`."""
    moods: list[str]
    """The most telling first."""
    subjects: list[str]


@cache
def labels() -> dict[str, Label]:
    """By film id."""
    found = {}
    for line in (packaged("corpus") / "tones.tsv").read_text("utf-8").splitlines():
        film_id, _, age, *levels, moods, subjects = line.split("\t")
        named = [each.strip() for each in subjects.split(",") if each.strip()]
        found[film_id] = Label(int(age), [*map(int, levels)], moods.split(), named)
    return found


def label_of(ids: Iterable[str]) -> Label | None:
    return next(filter(None, map(labels().get, ids)), None)


@dataclass(frozen=True)
class Tones:
    table: Floats
    """A row for the age, for each of `INTENSITIES` and for each of `MOODS`; a column a film."""
    labelled: dict[int, Label]
    """By the film's row in the index."""

    @classmethod
    def of(cls, index: Index, audiences: NDArray[np.uint8], tuning: ToneTuning) -> Self:
        """The head is fitted here, in a tenth of a second, so it suits any index's vectors."""
        rows = index.catalog.rows_of(labels())
        labelled = {row: labels()[film_id] for film_id, row in rows.items()}
        return cls(estimate(index, audiences, labelled, tuning), labelled)

    @property
    def ages(self) -> Floats:
        return np.asarray(self.table[0])

    def level(self, name: str) -> Floats:
        own = self.table[1 + [*INTENSITIES].index(name)]
        if name != "heavy":
            return np.asarray(own)
        # A bloody or terrifying film is no light evening either.
        return np.asarray(np.maximum(own, np.maximum(self.level("gore"), self.level("scary")) - 1))

    def mood(self, name: str) -> Floats:
        """Also of "gory" and "sexy", which are intensities that someone wants."""
        if name not in MOODS:
            return np.asarray((self.level("gore" if name == "gory" else "sex") - 1) / 2)
        return np.asarray(self.table[1 + len(INTENSITIES) + [*MOODS].index(name)])


def estimate(
    index: Index, audiences: NDArray[np.uint8], labelled: dict[int, Label], tuning: ToneTuning
) -> Floats:
    """Ridge regression from a film's plot, era and traits, on top of what its genres suggest."""

    def features(rows: Ints) -> Floats:
        vectors = index.ranker.profiles.vectors[rows] * np.float32(tuning.plot_gain / VECTOR_SCALE)
        sides = film_sides(index.ranker.documents, rows)
        return np.hstack([vectors, sides, np.eye(HORROR + 1)[audiences[rows]]], dtype=np.float32)

    table = np.zeros((1 + len(INTENSITIES) + len(MOODS), len(audiences)), np.float32)
    table[0], table[1] = np.take(USUAL_AGES, audiences), 2 * (audiences == HORROR)
    if not labelled:
        return table
    known = np.array([*labelled])
    truth = np.array([values_of(label, tuning) for label in labelled.values()], np.float32)
    inputs = features(known)
    gram = inputs.T @ inputs + tuning.ridge * np.eye(inputs.shape[1], dtype=np.float32)
    head = np.linalg.solve(gram, inputs.T @ (truth - table[:, known].T))
    for first in range(0, len(audiences), _BLOCK):
        rows = np.arange(first, min(first + _BLOCK, len(audiences)))
        table[:, rows] += (features(rows) @ head).T
    # What is only estimated is doubtful, for a child above all.
    table[0] += tuning.doubt_years
    table[1 : 1 + len(INTENSITIES)] += tuning.doubt_level
    table[:, known] = truth.T
    return table


def values_of(label: Label, tuning: ToneTuning) -> list[float]:
    strengths = dict(zip(label.moods, tuning.by_place, strict=False))
    return [label.age, *label.levels, *(strengths.get(name, 0) for name in MOODS)]
