"""The model-written questions of datasets/questions."""

from pathlib import Path
from typing import NamedTuple


class Asked(NamedTuple):
    film_id: str
    question: str
    sentences: list[str]
    """The names of those that answer it."""
    answer: str


def read_questions(*paths: Path) -> list[Asked]:
    rows = (line.split("\t") for path in paths for line in path.read_text("utf-8").splitlines())
    return [
        Asked(film_id, question, names.split(",") * (names != "-"), answer * (answer != "-"))
        for film_id, question, names, answer in rows
    ]
