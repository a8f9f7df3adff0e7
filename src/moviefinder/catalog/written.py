"""Model-written text on often-asked films: what a viewer would remember, and missing plots."""

import json
from dataclasses import replace
from functools import cache

from moviefinder.catalog.film import Film
from moviefinder.settings.resources import packaged


def note_on(film: Film) -> str:
    """Search text. It is unchecked, so it never answers a question."""
    return _text("notes", film)


def with_synopsis(film: Film) -> Film:
    synopsis = _text("synopses", film)
    if len(film.plot) >= len(synopsis):
        return film
    return replace(film, plot=synopsis, plot_source="model-written")


def _text(kind: str, film: Film) -> str:
    lines = _lines(kind)
    line = next(filter(None, map(lines.get, (film.film_id, *film.former_ids))), None)
    return str(json.loads(line)["text"]) if line else ""


@cache
def _lines(kind: str) -> dict[str, bytes]:
    """By film id, which each line opens with. Parsing them all would slow a cold start."""
    lines = (packaged("corpus") / "written" / f"{kind}.jsonl").read_bytes().splitlines()
    return {line.split(b'"', 4)[3].decode(): line for line in lines}
