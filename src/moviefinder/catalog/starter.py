"""The starter films, whose model-written synopses ship with the package."""

import json
from functools import cache

from moviefinder.catalog.film import Film
from moviefinder.settings.resources import packaged


def starter_films() -> list[Film]:
    return [*_read()]


@cache
def _read() -> list[Film]:
    films = []
    for path in sorted((packaged("corpus") / "starter").glob("*.jsonl")):
        for line in path.read_text("utf-8").splitlines():
            row = json.loads(line)
            row |= {name: tuple(value) for name, value in row.items() if isinstance(value, list)}
            films.append(Film(plot=row.pop("synopsis"), plot_source="model-written", **row))
    return films
