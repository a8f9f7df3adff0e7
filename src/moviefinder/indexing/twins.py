"""Tell whether the catalogue already has a user's film, and make one record of the two."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

from moviefinder.catalog.film import Film
from moviefinder.catalog.genres import genres_of
from moviefinder.catalog.readers import title_of_article
from moviefinder.language.text import fold
from moviefinder.language.title_keys import title_key
from moviefinder.settings.advanced import TwinTuning

OWN = "user:"
"""The start of an own film's id. A catalogue film that one lies over has it as a former id."""

_LONG_WORDS = re.compile(r"\w{5,}")
_GAPS = ("year", "directors", "cast", "countries", "languages", "runtime", "imdb_id", "tmdb_id")


def names_of(own: Film) -> set[str]:
    return {own.title, title_of_article(own.article or own.title), *own.other_titles}


def twin_of(own: Film, candidates: Iterable[Film], tuning: TwinTuning) -> Film | None:
    """The film that `own` describes, among those that share a name or an id with it."""
    scored = (
        (_evidence(own, film, tuning), film.rating_count, film.film_id, film) for film in candidates
    )
    best = max(scored, key=lambda entry: entry[:3], default=None)
    return best[3] if best and best[0] >= tuning.enough else None


def overlay(film: Film, own: Film, tuning: TwinTuning) -> Film:
    """The catalogue's film with the user's plot, whose other facts only fill gaps.

    A plot under half as long as the catalogue's is a note: it is searched, and displaces nothing.
    """
    if len(own.plot) * 2 < len(film.plot):
        beside = own.plot
    elif own.plot.split() == film.plot.split():
        beside = ""
    else:
        beside = "" if is_same_plot(own.plot, film.plot, tuning) else film.plot
        film = replace(film, plot=own.plot, plot_source="user")
    names = {title_key(n): n for n in (own.title, *own.other_titles, *film.other_titles)}
    names.pop(title_key(film.title), None)
    return replace(
        film,
        synopsis=f"{film.synopsis}\n{beside}".strip(),
        genres=genres_of(film.genres + own.genres),
        other_titles=tuple(names.values()),
        former_ids=(*film.former_ids, own.film_id),
        **{name: getattr(film, name) or getattr(own, name) for name in _GAPS},
    )


def alone(own: Film) -> Film:
    """For a film with no twin: a page id in the user's row was a hint, and is not its to take."""
    return replace(own, former_ids=())


def own_ids(film: Film) -> list[str]:
    """The own films that lie over this catalogue film."""
    return [name for name in film.former_ids if name.startswith(OWN)]


def is_same_plot(first: str, second: str, tuning: TwinTuning) -> bool:
    return first == second or _overlap(first, second) >= tuning.same_text


def _evidence(own: Film, film: Film, tuning: TwinTuning) -> float:
    if own.imdb_id and film.imdb_id:
        return math.inf if own.imdb_id == film.imdb_id else 0
    if (own.tmdb_id and own.tmdb_id == film.tmdb_id) or film.film_id in own.former_ids:
        return math.inf
    points = 0.0
    if own.year and film.year:
        gap = abs(own.year - film.year)
        points += tuning.years[min(gap, 3)]
        # A remake tells the same story, so a few lines in common do not outweigh the years.
        is_brief = min(len(own.plot), len(film.plot)) < tuning.whole_plot_chars
        if gap > 2 and is_brief and not (own.article and own.article == film.article):
            return 0
    if own.article and own.article == film.article:
        points += tuning.article
    if own.directors and film.directors:
        points += tuning.director[_people(own.directors).isdisjoint(_people(film.directors))]
    if own.cast and film.cast:
        points += tuning.cast if _people(own.cast) & _people(film.cast) else 0
    overlap = _overlap(own.plot, film.plot)
    return points + (
        tuning.plot + overlap if overlap >= tuning.same_text else overlap * tuning.plot
    )


def _people(names: Iterable[str]) -> set[str]:
    return {fold(name).split()[-1] for name in names if fold(name).split()}


def _overlap(first: str, second: str) -> float:
    words, others = (set(_LONG_WORDS.findall(text.lower())) for text in (first, second))
    return len(words & others) / max(10, min(len(words), len(others)))
