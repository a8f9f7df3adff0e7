"""TMDB and Wikidata behind the cache, for callers in any thread."""

import hashlib
import logging
import re
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any, TypeVar

from moviefinder.catalog.film import Film, page_id_of
from moviefinder.errors import ServiceError
from moviefinder.infra.cache import Cache
from moviefinder.infra.metrics import CACHE_LOOKUPS
from moviefinder.language.text import printable
from moviefinder.metadata import wikidata
from moviefinder.metadata.facts import TMDB_ID
from moviefinder.metadata.loop import BackgroundLoop
from moviefinder.metadata.tmdb import Tmdb, film_of
from moviefinder.metadata.tmdb_client import TmdbClient
from moviefinder.metadata.trending import Trending
from moviefinder.metadata.wikimedia_client import WikimediaClient
from moviefinder.settings import Settings

logger = logging.getLogger(__name__)

K = TypeVar("K")
Outcome = dict[str, Any] | ServiceError

_LONGEST_TITLE = 300
_FILM_ITEM = "Q11424"


class _CachedSource:
    def __init__(self, name: str, cache: Cache, ttl: float, loop: BackgroundLoop) -> None:
        self.loop = loop
        self._name, self._cache, self._ttl = name, cache, ttl

    def _key(self, *parts: object) -> str:
        return f"{self._name}:{hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]}"

    def _cached(
        self,
        wanted: Sequence[tuple[str, K]],
        fetch: Callable[[list[K]], Coroutine[Any, Any, list[Outcome]]],
    ) -> list[Outcome]:
        """The outcome under each key. "Not found" is cached too; a failure is not."""
        outcomes: dict[str, Outcome] = {}
        missing: dict[str, K] = {}
        for key, item in dict(wanted).items():
            entry = self._cache.get(key)
            CACHE_LOOKUPS.labels(self._name, "miss" if entry is None else "hit").inc()
            if entry is None:
                missing[key] = item
            else:
                outcomes[key] = entry
        try:
            fetched = self.loop.run(fetch(list(missing.values()))) if missing else []
        except ServiceError as error:
            fetched = [error] * len(missing)
        for key, outcome in zip(missing, fetched, strict=True):
            outcomes[key] = outcome
            if isinstance(outcome, ServiceError):
                logger.info("%s", outcome)
            else:
                self._cache.set(key, outcome, self._ttl)
        return [outcomes[key] for key, _ in wanted]


class TmdbSource(_CachedSource):
    def __init__(self, settings: Settings, key: str, cache: Cache) -> None:
        self._settings = settings.tmdb
        self._client = TmdbClient(settings.tmdb, key, cache)
        self._tmdb = Tmdb(self._client, settings.tmdb)
        self._each = partial(self._client.each, deadline=settings.tmdb.deadline)
        super().__init__("tmdb", cache, settings.tmdb.cache_ttl, BackgroundLoop(self._client.close))
        self.trending = Trending(self._tmdb, self.loop, cache, settings)

    def look_up(self, films: Sequence[Film]) -> list[Outcome]:
        wanted = [(self._film_key(film), film) for film in films]
        return self._cached(wanted, lambda missing: self._each(self._tmdb.look_up, missing))

    def find_film(self, title: str, year: int | None) -> Film | None:
        title = " ".join(printable(title).split())
        if not 0 < len(title) <= _LONGEST_TITLE:
            return None
        wanted = (self._key(*self._view(), "title", title.casefold(), year), (title, year))
        [outcome] = self._cached([wanted], lambda missing: self._each(self._tmdb.find, missing))
        if isinstance(outcome, ServiceError) or not (film := film_of(outcome)):
            return None
        if self._cache.get(key := self._film_key(film)) is None:  # Its facts are asked for next.
            self._cache.set(key, outcome, self._ttl)
        return film

    def film(self, film_id: str) -> Film | None:
        if not (found := re.fullmatch(rf"{TMDB_ID}([1-9][0-9]{{0,9}})", film_id)):
            return None
        [outcome] = self.look_up([Film(film_id, "", tmdb_id=int(found[1]))])
        return None if isinstance(outcome, ServiceError) else film_of(outcome)

    def check(self) -> str:
        reply = self.loop.run(self._client.get("/authentication"))
        if not (isinstance(reply, dict) and reply.get("success")):
            raise ServiceError("The server at tmdb.base_url does not answer as TMDB does.")
        return f"TMDB accepts the key (region {self._settings.region})"

    def _film_key(self, film: Film) -> str:
        if film.film_id.startswith(TMDB_ID):
            return self._key(*self._view(), film.film_id)
        return self._key(*self._view(), film.tmdb_id, film.imdb_id, film.title, film.year)

    def _view(self) -> tuple[str, ...]:
        """The settings that shape an entry, as processes that share a cache may differ in them."""
        return self._settings.region, self._settings.language, self._settings.image_url


class WikidataSource(_CachedSource):
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._deadline = settings.wikimedia.deadline
        self._client = WikimediaClient(settings.wikimedia)
        loop = BackgroundLoop(self._client.close)
        super().__init__("wikidata", cache, settings.wikimedia.cache_ttl, loop)

    def look_up(self, films: Sequence[Film]) -> list[Outcome]:
        public = [film for film in films if film.article or page_id_of(film.film_id)]
        wanted = [(self._key(f.film_id, f.article, f.cast, f.genres), f) for f in public]
        outcomes = self._cached(wanted, self._fetch)
        by_id = {film.film_id: outcome for film, outcome in zip(public, outcomes, strict=True)}
        return [by_id.get(film.film_id, {}) for film in films]

    def check(self) -> str:
        try:
            known = self.loop.run(self._client.entities("labels", [_FILM_ITEM]))
        except (KeyError, TypeError, AttributeError):
            known = {}
        if not known:
            raise ServiceError("The server at wikimedia.wikidata_url does not answer as it should.")
        return "Wikidata answers; set TMDB_API_KEY for posters, trailers and where to watch"

    async def _fetch(self, films: list[Film]) -> list[Outcome]:
        job = partial(wikidata.look_up, self._client)
        [entries] = await self._client.each(job, [films], self._deadline)
        return [entries] * len(films) if isinstance(entries, ServiceError) else list(entries)
