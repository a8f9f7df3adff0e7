"""Whom a film is for, judged by its genres, or by an age rating where there is one."""

import re

from moviefinder.catalog.film import Film

CHILDREN, FAMILY, GENERAL, MATURE, HORROR = range(5)

USUAL_AGES = (6, 8, 14, 17, 16)
"""The youngest fit age of each of those, where nothing more is known."""

_MATURE = re.compile(
    r"erotic|sex|porn|exploitation|slasher|splatter|gore|adult|rape|stoner|gross.out|black comedy"
)
_GRIM = frozenset({"horror", "thriller", "crime", "war"})
_GENTLE_RATINGS = frozenset("G PG U UC AL L TP T A AA ALL ATP APTA BTL".split())
_OLDEST_CHILD = 10


def audience_of(film: Film) -> int:
    tags, genres = " ".join(film.tags).lower(), set(film.genres)
    is_mature = film.adult or bool(_MATURE.search(tags))
    if "family" in genres and not is_mature:
        is_labelled, is_drawn = "children" in tags, "animation" in genres
        if (is_drawn and "war" not in genres) or (is_labelled and "horror" not in genres):
            return CHILDREN
        if is_labelled or genres.isdisjoint(_GRIM):
            return FAMILY
    return HORROR if "horror" in genres else MATURE if is_mature else GENERAL


def suits_children(age_rating: str, region: str, years: int | None = None) -> bool:
    """Most regions write an age. India's "A" is for adults, while Mexico's is for all."""
    label = age_rating.strip().upper()
    if age := re.search(r"\d+", label):
        return int(age[0]) <= (years or _OLDEST_CHILD)
    return label in _GENTLE_RATINGS and (label, region) != ("A", "IN")
