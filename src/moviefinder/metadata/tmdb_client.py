"""Requests to TMDB: the credential, the rate limit and retries."""

import asyncio
import logging
import random
import re
from typing import Any

from aiolimiter import AsyncLimiter

from moviefinder.errors import ServiceError
from moviefinder.infra.cache import Cache, RedisCache
from moviefinder.infra.http import retry_after
from moviefinder.metadata.remote import Remote, UnavailableError
from moviefinder.settings.sections import TmdbSettings

_FIRST_BACKOFF = 0.25
_KEY_IN_URL = re.compile(r"(?<=[?&]api_key=)[^&\s\"]+")


class TmdbClient(Remote):
    def __init__(self, settings: TmdbSettings, key: str, cache: Cache) -> None:
        # A v3 key has 32 characters and is refused as a bearer; a token is a much longer JWT.
        is_token = len(key) > 32 or "." in key
        headers = {"Accept": "application/json"}
        headers |= {"Authorization": f"Bearer {key}"} if is_token else {}
        super().__init__("TMDB", settings.base_url, headers, settings.timeout, settings.retry_after)
        self._settings = settings
        self._key_query = {} if is_token else {"api_key": key}
        self._limiter = AsyncLimiter(settings.requests_per_second, 1)
        self._shared_limit = cache if isinstance(cache, RedisCache) else None
        logging.getLogger("httpx").addFilter(_hide_key)

    async def get(self, path: str, **query: str | int) -> Any | None:
        """The reply's JSON, or None for what TMDB does not have."""
        url, params = self._settings.base_url + path, query | self._key_query
        attempt = 0
        while True:
            await self._wait_for_turn()
            asked_wait = 0.0
            try:
                response = await self.send("GET", url, params=params)
            except UnavailableError as error:
                failure: ServiceError = error
            else:
                status = response.status_code
                if status == 404:
                    return None
                if status == 200:
                    try:
                        return response.json()
                    except ValueError:
                        raise self.unreadable() from None
                failure, asked_wait = _failure(status), retry_after(response)
                if status != 429 and status < 500:
                    raise failure
            if asked_wait > self._settings.max_backoff:
                self.leave_alone(str(failure), asked_wait)
                raise failure
            if attempt == self._settings.retries:
                raise failure
            backoff = _FIRST_BACKOFF * 2**attempt * random.uniform(0.75, 1.25)
            await asyncio.sleep(max(asked_wait, min(backoff, self._settings.max_backoff)))
            attempt += 1

    async def _wait_for_turn(self) -> None:
        await self._limiter.acquire()
        if shared := self._shared_limit:
            rate = self._settings.requests_per_second
            while wait := await asyncio.to_thread(shared.take_turn, "tmdb", rate):
                await asyncio.sleep(wait * random.uniform(1, 2))


def _failure(status: int) -> ServiceError:
    if status == 401:
        return UnavailableError("TMDB refused the key. Check TMDB_API_KEY.")
    if status == 429:
        return UnavailableError("TMDB is limiting requests. Lower tmdb.requests_per_second.")
    kind = UnavailableError if status in (403, 502, 503, 504) else ServiceError
    return kind(f"TMDB answered with HTTP {status}.")


def _hide_key(record: logging.LogRecord) -> bool:
    """httpx logs the URL of every request, and a v3 key is part of it."""
    message = record.getMessage()
    if "api_key=" in message:
        record.msg, record.args = _KEY_IN_URL.sub("hidden", message), ()
    return True
