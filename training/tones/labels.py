"""Read datasets/tones."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parents[2] / "datasets" / "tones"


class Labelled(NamedTuple):
    film_id: str
    age: int
    intensities: list[int]
    moods: list[str]
    subjects: list[str]


def read_tones() -> list[Labelled]:
    rows = []
    for path in sorted(FOLDER.glob("*.tsv")):
        for line in path.read_text("utf-8").splitlines():
            film_id, _, age, *levels, moods, subjects = line.split("\t")
            named = [each.strip() for each in subjects.split(",") if each.strip()]
            rows.append(Labelled(film_id, int(age), [*map(int, levels)], moods.split(), named))
    return rows
