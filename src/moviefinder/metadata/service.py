"""Facts about films from the best source that is configured."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from moviefinder.catalog.film import Film
from moviefinder.errors import ServiceError
from moviefinder.infra.cache import Cache
from moviefinder.infra.metrics import DEGRADED
from moviefinder.metadata.facts import Facts, catalog_facts, overlay
from moviefinder.settings import Settings

if TYPE_CHECKING:
    from moviefinder.metadata.sources import TmdbSource, WikidataSource


class Metadata:
    """Every method may be called from any thread, also from one that runs an event loop."""

    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._tmdb: TmdbSource | None = None
        self._source: TmdbSource | WikidataSource | None = None
        key = settings.tmdb.api_key.get_secret_value().strip() if settings.tmdb.api_key else ""
        if key or settings.wikimedia.contact:
            from moviefinder.metadata import sources

            self._tmdb = sources.TmdbSource(settings, key, cache) if key else None
            self._source = self._tmdb or sources.WikidataSource(settings, cache)

    @property
    def has_tmdb(self) -> bool:
        return self._tmdb is not None

    def facts(self, films: Sequence[Film]) -> tuple[list[Facts], list[str]]:
        """Each film's facts, and notices for the user. The catalogue covers a failed lookup."""
        facts = [catalog_facts(film) for film in films]
        if not self._source:
            return facts, []
        failures = []
        for number, outcome in enumerate(self._source.look_up(films)):
            if isinstance(outcome, ServiceError):
                failures.append(outcome)
            elif outcome:
                facts[number] = overlay(facts[number], outcome["facts"])
        if not failures:
            return facts, []
        DEGRADED.labels("metadata").inc()
        which = "The facts shown" if len(failures) == len(films) else "Some of the facts shown"
        return facts, [f"{failures[0]} {which} are the catalogue's own."]

    def find_film(self, title: str, year: int | None = None) -> Film | None:
        """TMDB's film of this very title, or None: also without a key, or while TMDB is down."""
        return self._tmdb.find_film(title, year) if self._tmdb else None

    def film(self, film_id: str) -> Film | None:
        """The film with an id that `find_film` gave out."""
        return self._tmdb.film(film_id) if self._tmdb else None

    def trending(self) -> list[int] | None:
        """TMDB ids, the hottest first. It never waits: None until a list has been fetched."""
        return self._tmdb.trending.ids() if self._tmdb else None

    def prefetch_trending(self, wait: bool = False) -> None:
        """Start keeping `trending` fresh. With `wait`, return once the first try has ended."""
        if self._tmdb:
            self._tmdb.trending.start(wait)

    def check(self) -> str:
        """Try the configured service, past the cache. Raises ServiceError if it fails."""
        if self._source:
            return self._source.check()
        return "the catalogue's own facts; set TMDB_API_KEY or wikimedia.contact for live ones"

    def close(self) -> None:
        if self._source:
            self._source.loop.close()
