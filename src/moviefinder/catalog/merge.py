"""Weigh what the sources and the starter say of each film, into one record."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from moviefinder.catalog.film import Film, enwiki_id
from moviefinder.catalog.genres import genres_of, is_pornographic, plain_genre
from moviefinder.catalog.joining import Draft, join
from moviefinder.catalog.leads import read_lead
from moviefinder.catalog.names import are_alike, people
from moviefinder.catalog.series import find_series
from moviefinder.catalog.weighing import weighed_genres
from moviefinder.catalog.written import with_synopsis
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.language.title_keys import title_key

_KNOWN_RATINGS = 30  # A film with no text is kept if this many people rated it.
_MAINSTREAM_RATINGS = 300  # The sources tag some well-known films about pornography as such.
_MAX_CAST = 12
_SHORTEST_CARTOON, _SHORTEST_FEATURE, _LONGEST_LISTED, _LONGEST_CREDITED = 5, 20, 300, 600
_FIRST_FEATURES = 1920
_KIND_TAGS = re.compile(r"silent|black-and-white|short|television|animated|direct-to-video")
COVERED_FIELDS = (
    *("plot", "lead", "year", "directors", "cast", "genres", "countries", "languages"),
    *("runtime", "imdb_id", "tmdb_id", "rating", "series"),
)


def merge_sources(
    sources: Mapping[str, Sequence[Path]],
    starter: Iterable[Film],
    asked_about: Collection[str] = (),
    progress: Progress = SILENT,
) -> list[Film]:
    """All films with some text, and those without that many people rate or ask about."""
    return films_of(join(sources, starter, progress), asked_about)


def films_of(drafts: Sequence[Draft], asked_about: Collection[str] = ()) -> list[Film]:
    found = dict(_finish(drafts, asked_about))
    films = _without_others_ids([*found])
    items = {film.film_id: item for film, draft in found.items() if (item := draft.first("series"))}
    series = find_series(films, items)
    return [replace(f, series=series[f.film_id]) if f.film_id in series else f for f in films]


def coverage(films: Sequence[Film]) -> dict[str, float]:
    """The share of films that have each field."""
    return {
        name: round(sum(bool(getattr(film, name)) for film in films) / len(films), 3)
        for name in COVERED_FIELDS
    }


def _finish(drafts: Iterable[Draft], asked_about: Collection[str]) -> Iterator[tuple[Film, Draft]]:
    taken: set[str] = set()
    for draft in drafts:
        film_id = _film_id(draft)
        has_text = draft.first("plot") or draft.first("lead") or draft.starter
        known = (draft.first("rating_count") or 0) >= _KNOWN_RATINGS or film_id in asked_about
        if draft.first("title") and (has_text or known) and film_id not in taken:
            taken.add(film_id)
            film = _film(draft, film_id)
            yield (
                _with_starter(film, draft.starter) if draft.starter else with_synopsis(film),
                draft,
            )


def _without_others_ids(films: list[Film]) -> list[Film]:
    """An id that MovieLens ties to one film is a mistake on any other."""
    imdb_ids = {film.imdb_id for film in films if film.movielens_id} - {None}
    tmdb_ids = {film.tmdb_id for film in films if film.movielens_id} - {None}
    for place, film in enumerate(films):
        if not film.movielens_id and film.imdb_id in imdb_ids:
            film = films[place] = replace(film, imdb_id=None)
        if not film.movielens_id and film.tmdb_id in tmdb_ids:
            films[place] = replace(film, tmdb_id=None)
    return films


def _film_id(draft: Draft) -> str:
    if page_id := draft.first("page_id"):
        return enwiki_id(page_id)
    return _article_id(article) if (article := draft.first("article")) else _starter_id(draft)


def _starter_id(draft: Draft) -> str:
    return draft.starter.film_id if draft.starter else ""


def _article_id(article: str) -> str:
    return f"article:{hashlib.sha256(article.encode()).hexdigest()[:12]}"


def _film(draft: Draft, film_id: str) -> Film:
    title, lead, plot = draft.first("title"), draft.first("lead") or "", draft.first("plot") or ""
    facts = read_lead(lead)
    labels = [label.lower().removesuffix(" film") for label in draft.union("tags")]
    genres = weighed_genres(draft)
    labels = [label for label in labels if plain_genre(label) in (*genres, None)]
    tags = tuple(dict.fromkeys([*labels, *_KIND_TAGS.findall(facts.kind)]))
    names = [*(record.title for record in draft.records), *draft.union("other_titles")]
    other_titles = {title_key(name): name for name in reversed(names) if name}
    other_titles.pop(title_key(title))
    rated = draft.of("movielens")
    # With fewer sources this film would have had no page id, and gone by its article.
    article_ids = {_article_id(r.article) for r in draft.records if r.lead and r.article}
    return Film(
        film_id=film_id,
        title=title,
        year=_year(draft),
        plot=plot,
        lead=lead,
        plot_source="wikipedia" if plot else "none",
        directors=_directors(facts.directors, draft),
        cast=people([*facts.cast, *draft.union("cast")])[:_MAX_CAST],
        genres=genres,
        countries=draft.union("countries") or facts.countries,
        languages=draft.union("languages") or ("English",) * ("United States" in facts.countries),
        other_titles=tuple(reversed(other_titles.values())),
        tags=tags,
        runtime=_runtime(draft, tags),
        imdb_id=rated.imdb_id or _imdb_id(draft),
        tmdb_id=rated.tmdb_id or draft.first("tmdb_id"),
        movielens_id=rated.movielens_id,
        rating=rated.rating,
        rating_count=rated.rating_count,
        thumbnail=draft.first("thumbnail"),
        article=draft.first("article"),
        adult=is_pornographic([*tags, facts.kind]) and rated.rating_count < _MAINSTREAM_RATINGS,
        former_ids=tuple(sorted(article_ids - {film_id})),
    )


def _year(draft: Draft) -> int | None:
    """Far from MovieLens's year, it takes three sources to stand: two often share one error."""
    rated, year = draft.of("movielens").year, draft.year
    backing = sum(abs((record.year or 0) - (year or 0)) <= 1 for record in draft.records)
    return rated if rated and year and abs(rated - year) > 2 and backing < 3 else year


def _directors(stated: Sequence[str], draft: Draft) -> tuple[str, ...]:
    """The first source's that another bears out. The lead spells best, but may be misread."""
    others = (people(draft.of(source).directors) for source in ("wikidata", "credits"))
    lists = [*filter(None, [stated, *others])]
    for names in lists:
        rest = [other for each in lists if each is not names for other in each]
        if any(are_alike(name, other) for name in names for other in rest):
            return tuple(names)
    return tuple(lists[-1]) if lists else ()


def _runtime(draft: Draft, tags: Sequence[str]) -> int | None:
    """Alone, a figure too small for a feature is believed only of a film that may be a short."""
    credited, listed = (draft.of(source).runtime for source in ("credits", "cmu"))
    if credited and credited <= _LONGEST_CREDITED:
        return credited
    may_be_short = (draft.year or 0) < _FIRST_FEATURES or any("short" in tag for tag in tags)
    is_cartoon = any("animat" in tag for tag in tags) and (listed or 0) >= _SHORTEST_CARTOON
    least = 1 if may_be_short or is_cartoon else _SHORTEST_FEATURE
    return listed if listed and least <= listed <= _LONGEST_LISTED else None


def _imdb_id(draft: Draft) -> str | None:
    """The one that most sources give. Of all, that beside the plot is wrong most often."""
    votes = Counter(record.imdb_id for record in reversed(draft.records) if record.imdb_id)
    return max(votes, key=votes.__getitem__, default=None)


def _with_starter(film: Film, starter: Film) -> Film:
    """The starter's checked credits win, and its synopsis stands in for a cut-short plot."""
    if len(film.plot) < len(starter.plot):
        film = replace(film, plot=starter.plot, plot_source="model-written")
    else:
        film = replace(film, synopsis=starter.plot)
    names = (*starter.other_titles, *film.other_titles, film.title)
    return replace(
        film,
        title=starter.title,
        year=starter.year,
        directors=starter.directors,
        cast=people(starter.cast + film.cast)[:_MAX_CAST],
        genres=film.genres if film.movielens_id else genres_of(starter.genres + film.genres),
        countries=starter.countries,
        languages=starter.languages,
        runtime=starter.runtime or film.runtime,
        other_titles=tuple(name for name in dict.fromkeys(names) if name != starter.title),
        former_ids=tuple(sorted({*film.former_ids, starter.film_id} - {film.film_id})),
        adult=False,
    )
