"""What is known about a film beyond its plot, in one shape whatever the source."""

import re
from collections.abc import Mapping
from typing import Any, cast

from typing_extensions import TypedDict

from moviefinder.catalog.film import Film

TMDB_NOTICE = (
    "This product uses TMDB and the TMDB APIs but is not endorsed, certified, "
    "or otherwise approved by TMDB."
)
JUSTWATCH_CREDIT = "Where-to-watch data from JustWatch."
WIKIDATA_CREDIT = "Facts from Wikidata (CC0)."
TMDB_ID = "tmdb:"
"""How the id begins of a film that only TMDB knows."""
_WIDTHS = (20, 40, 60, 120, 250, 330, 500, 960, 1280)
_THUMBNAIL_WIDTH = re.compile(r"(?<=[/-])\d+(?=px-[^/]+$)")
MAX_CAST = 12


class Watch(TypedDict):
    """The services that offer a film in one region."""

    region: str
    link: str | None
    stream: list[str]
    """By subscription, free or with advertising."""
    rent: list[str]
    buy: list[str]


class Facts(TypedDict):
    """Plain JSON. Every key is present; what is unknown is None or empty."""

    directors: list[str]
    cast: list[str]
    roles: dict[str, str]
    """By actor, the character."""
    genres: list[str]
    countries: list[str]
    languages: list[str]
    runtime: int | None
    """In minutes."""
    rating: float | None
    """From 0 to 10."""
    rating_source: str | None
    poster: str | None
    trailer: str | None
    age_rating: str | None
    watch: Watch | None
    release_date: str | None
    """As YYYY-MM-DD."""
    tagline: str | None
    budget: int | None
    """In US dollars, as is `revenue`."""
    revenue: int | None
    credits: list[str]
    """Attribution that must be shown with these facts."""


def catalog_facts(film: Film) -> Facts:
    """The catalogue's own facts."""
    return Facts(
        directors=list(film.directors),
        cast=list(film.cast),
        roles={},
        genres=list(film.genres),
        countries=list(film.countries),
        languages=list(film.languages),
        runtime=film.runtime,
        rating=round(film.rating * 2, 1) if film.rating else None,
        rating_source="MovieLens" if film.rating else None,
        poster=film.thumbnail and _THUMBNAIL_WIDTH.sub(_standard_width, film.thumbnail),
        trailer=None,
        age_rating=None,
        watch=None,
        release_date=None,
        tagline=None,
        budget=None,
        revenue=None,
        credits=[TMDB_NOTICE] if film.film_id.startswith(TMDB_ID) else [],
    )


def overlay(facts: Facts, live: Mapping[str, Any]) -> Facts:
    """The facts, with each value that a live source knows put in."""
    return cast(Facts, {name: live.get(name) or value for name, value in facts.items()})


def _standard_width(found: re.Match[str]) -> str:
    """Wikimedia refuses other widths, and any that is larger than the original."""
    return str(max((step for step in _WIDTHS if step <= int(found[0])), default=_WIDTHS[0]))
