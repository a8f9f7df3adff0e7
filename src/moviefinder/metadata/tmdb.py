"""Finding films on TMDB."""

import asyncio
import re
from collections.abc import Iterable
from typing import Any

from moviefinder.catalog.film import Film
from moviefinder.language.title_keys import title_key
from moviefinder.metadata.facts import TMDB_ID
from moviefinder.metadata.tmdb_client import TmdbClient
from moviefinder.metadata.tmdb_replies import Details, Found, Page, Row, facts_of
from moviefinder.settings.sections import TmdbSettings

_APPENDED = "credits,videos,release_dates,watch/providers"
_IMDB_ID = re.compile(r"tt[0-9]{7,10}")  # TMDB resolves "..", even escaped, in a path.
_PAGE_ROWS = 20
_LAST_PAGE = 500


class Tmdb:
    """Each lookup gives JSON for the cache: `facts` and `film`, or nothing for an unknown film."""

    def __init__(self, client: TmdbClient, settings: TmdbSettings) -> None:
        self.client = client
        self._settings = settings

    async def look_up(self, film: Film) -> dict[str, Any]:
        """By TMDB id, then IMDb id, then title and year."""
        details = await self._details(film.tmdb_id) if film.tmdb_id else None
        # Some ids in the catalogue's sources point at a namesake or a remake.
        if film.film_id.startswith(TMDB_ID) or (details and _could_be(film, details)):
            return self._entry(details)
        imdb_id = film.imdb_id if _IMDB_ID.fullmatch(film.imdb_id or "") else None
        if imdb_id:
            reply = await self.client.get(f"/find/{imdb_id}", external_source="imdb_id")
            if rows := Found.model_validate(reply or {}).movie_results:
                return self._entry(await self._details(rows[0].id))
        rows = await self._search(film.title, film.year, film.other_titles)
        if not rows or (len(rows) > 1 and not film.year):
            return {}
        details = await self._details(rows[0].id)
        is_namesake = details and imdb_id and details.imdb_id not in ("", imdb_id)
        return {} if is_namesake else self._entry(details)

    async def find(self, wanted: tuple[str, int | None]) -> dict[str, Any]:
        """The best-known film of exactly this title, within a year of this year."""
        rows = [row for row in await self._search(*wanted) if not _is_adult(row)]
        return self._entry(await self._details(rows[0].id)) if rows else {}

    async def trending(self, count: int) -> list[int]:
        first = await self._trending_page(1)
        last = min(-(-count // _PAGE_ROWS), first.total_pages, _LAST_PAGE)
        others = await asyncio.gather(*map(self._trending_page, range(2, last + 1)))
        rows = [row for page in (first, *others) for row in page.results]
        return list(dict.fromkeys(row.id for row in rows if not _is_adult(row)))

    async def _trending_page(self, number: int) -> Page:
        return Page.model_validate(await self.client.get("/trending/movie/week", page=number))

    async def _details(self, tmdb_id: int) -> Details | None:
        language = self._settings.language
        reply = await self.client.get(
            f"/movie/{tmdb_id:d}",
            append_to_response=_APPENDED,
            language=language,
            include_video_language=f"{language[:2]},en",
        )
        return None if reply is None else Details.model_validate(reply)

    async def _search(self, title: str, year: int | None, others: Iterable[str] = ()) -> list[Row]:
        if not title_key(title):
            return []
        keys = {title_key(name) for name in (title, *others)} - {""}
        # TMDB goes by the first run in cinemas and others by the premiere, so it tends to be later.
        for tried in (year, year + 1, year - 1) if year else (None,):
            dated = {"primary_release_year": tried} if tried else {}
            reply = await self.client.get(
                "/search/movie", query=title, include_adult="false", **dated
            )
            rows = [
                row
                for row in Page.model_validate(reply or {}).results
                if keys & _title_keys(row) and tried in (None, row.year)
            ]
            if rows:
                return sorted(rows, key=lambda row: -row.vote_count)
        return []

    def _entry(self, details: Details | None) -> dict[str, Any]:
        if details is None:
            return {}
        film = {
            "title": details.title or details.original_title,
            "year": details.year,
            "lead": details.overview,
            "tmdb_id": details.id,
            "imdb_id": details.imdb_id if _IMDB_ID.fullmatch(details.imdb_id) else None,
            "adult": _is_adult(details),
        }
        return {"facts": facts_of(details, self._settings), "film": film}


def film_of(entry: dict[str, Any]) -> Film | None:
    """The film in a lookup's result, unless it is for adults only."""
    if not entry or entry["film"]["adult"]:
        return None
    facts = entry["facts"]
    return Film(
        film_id=f"{TMDB_ID}{entry['film']['tmdb_id']}",
        directors=tuple(facts["directors"]),
        cast=tuple(facts["cast"]),
        genres=tuple(facts["genres"]),
        countries=tuple(facts["countries"]),
        languages=tuple(facts["languages"]),
        runtime=facts["runtime"],
        thumbnail=facts["poster"],
        **entry["film"],
    )


def _could_be(film: Film, details: Details) -> bool:
    if film.imdb_id and details.imdb_id == film.imdb_id:
        return True
    gap = abs(film.year - details.year) if film.year and details.year else 0
    if film.imdb_id and details.imdb_id:  # They differ, though IMDb does merge its duplicates.
        return gap <= 1 and title_key(film.title) in _title_keys(details)
    return gap <= 4


def _title_keys(row: Row) -> set[str]:
    return {title_key(row.title), title_key(row.original_title)}


def _is_adult(row: Row) -> bool:
    return row.adult or row.softcore
