"""TMDB's trending films, fetched ahead of need."""

import asyncio
import logging
import threading
import time
from contextlib import suppress

from moviefinder.errors import ServiceError
from moviefinder.infra.cache import Cache
from moviefinder.metadata.loop import BackgroundLoop
from moviefinder.metadata.tmdb import Tmdb
from moviefinder.settings import Settings

logger = logging.getLogger(__name__)

_RENEW_AT = 0.8  # The share of its lifetime after which a list is fetched again.
_SHORTEST_PAUSE = 0.1


class Trending:
    """Once started, keeps the list fresh until the loop is closed."""

    def __init__(self, tmdb: Tmdb, loop: BackgroundLoop, cache: Cache, settings: Settings) -> None:
        self._tmdb, self._loop, self._cache, self._settings = tmdb, loop, cache, settings.tmdb
        self._count = settings.recommend.candidates_per_source
        self._key = f"tmdb:trending:{self._count}"
        self._list: tuple[float, list[int]] = (0.0, [])
        self._started = threading.Lock()
        self._tried = threading.Event()

    def ids(self) -> list[int] | None:
        self.start()
        fetched_at, ids = self._list
        return list(ids) if ids and time.time() < fetched_at + self._settings.trending_ttl else None

    def start(self, wait: bool = False) -> None:
        if self._started.acquire(blocking=False):
            try:
                job = self._loop.submit(self._keep_fresh())
                job.add_done_callback(lambda _: self._tried.set())
            except ServiceError:
                self._tried.set()
        if wait:
            self._tried.wait()

    async def _keep_fresh(self) -> None:
        while True:
            pause = self._settings.retry_after
            with suppress(ServiceError):
                self._list = await self._fetch()
                pause = self._time_to_renewal(self._list[0])
            self._tried.set()
            await asyncio.sleep(max(pause, _SHORTEST_PAUSE))

    async def _fetch(self) -> tuple[float, list[int]]:
        shared = await asyncio.to_thread(self._cache.get, self._key)
        if shared and self._time_to_renewal(shared[0]) > 0:
            return shared[0], shared[1]
        client, deadline = self._tmdb.client, self._settings.deadline
        [ids] = await client.each(self._tmdb.trending, [self._count], deadline, in_background=True)
        if isinstance(ids, ServiceError):
            logger.info("Trending films were not fetched. %s", ids)
            raise ids
        fetched = (time.time(), ids)
        await asyncio.to_thread(self._cache.set, self._key, fetched, self._settings.trending_ttl)
        return fetched

    def _time_to_renewal(self, fetched_at: float) -> float:
        return fetched_at + _RENEW_AT * self._settings.trending_ttl - time.time()
