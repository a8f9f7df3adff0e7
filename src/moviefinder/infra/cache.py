"""Short-lived JSON values, kept in this process or shared through Redis."""

import json
import logging
import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from cachetools import TLRUCache

from moviefinder.errors import ConfigError
from moviefinder.infra.metrics import DEGRADED, UPSTREAM_ERRORS
from moviefinder.settings.sections import CacheSettings

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger(__name__)

_PREFIX = "moviefinder:1:"
_DOWN = object()
# A leaky bucket that holds one second of requests. It goes by Redis's clock, since the
# workers' clocks may differ, and returns the microseconds to wait, or 0 with the request counted.
_TAKE_TURN = """
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local empty_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now) + ARGV[1]
if empty_at - now > 1000000 then return empty_at - now - 1000000 end
redis.call('SET', KEYS[1], string.format('%.0f', empty_at), 'PX', 2000)
return 0
"""


class Cache(Protocol):
    """A thread-safe store that may forget anything at any time, and never fails."""

    def get(self, key: str) -> Any | None: ...

    def set(self, key: str, value: Any, ttl: float) -> None:
        """Keep a JSON value for at most `ttl` seconds."""

    def close(self) -> None: ...


class MemoryCache:
    """Past `max_entries`, the entries least recently used are dropped."""

    def __init__(self, max_entries: int | None = None) -> None:
        self._entries: TLRUCache[str, tuple[float, str]] = TLRUCache(
            max_entries or math.inf, lambda key, entry, now: now + entry[0]
        )
        self._lock = threading.Lock()

    def get(self, key: str) -> Any | None:
        with self._lock:
            entry = self._entries.get(key)
        return json.loads(entry[1]) if entry else None

    def set(self, key: str, value: Any, ttl: float) -> None:
        # Held as text, so that each caller gets a copy, just as from Redis.
        entry = (ttl, json.dumps(value))
        with self._lock:
            self._entries[key] = entry

    def close(self) -> None:
        with self._lock:
            self._entries.clear()


class RedisCache:
    """After a failure, memory serves until a background probe finds Redis back."""

    def __init__(self, url: str, settings: CacheSettings) -> None:
        self._redis = _redis_client(url, settings.timeout)
        self._pause = settings.retry_after or settings.timeout
        self._fallback = MemoryCache(settings.max_entries)
        self._outage = threading.Lock()  # Held from a failure until Redis answers again.
        self._closed = threading.Event()

    def get(self, key: str) -> Any | None:
        stored = self._attempt(lambda: self._redis.get(_name(key)))
        if stored is _DOWN:
            return self._fallback.get(key)
        try:
            return None if stored is None else json.loads(stored)
        except ValueError:
            return None

    def set(self, key: str, value: Any, ttl: float) -> None:
        text, lifetime = json.dumps(value), max(1, int(ttl * 1000))
        if self._attempt(lambda: self._redis.set(_name(key), text, px=lifetime)) is _DOWN:
            self._fallback.set(key, value, ttl)

    def take_turn(self, limit: str, per_second: float) -> float:
        """Count a request against a limit that all processes share, and return 0.

        If the limit is spent, return the seconds to wait. While Redis is down there is no limit.
        """
        bucket, cost = _name(f"limit:{limit}"), int(1e6 / per_second)
        wait = self._attempt(lambda: self._redis.eval(_TAKE_TURN, 1, bucket, cost))
        return 0.0 if wait is _DOWN else int(wait) / 1e6

    def close(self) -> None:
        self._closed.set()
        self._redis.close()

    def _attempt(self, command: Callable[[], Any]) -> Any:
        if self._outage.locked() or self._closed.is_set():
            return _DOWN
        try:
            return command()
        except Exception as error:  # No fault of a cache is worth failing a caller for.
            UPSTREAM_ERRORS.labels("redis").inc()
            if self._outage.acquire(blocking=False):
                DEGRADED.labels("cache").inc()
                logger.warning("Redis failed (%s); caching in memory.", type(error).__name__)
                threading.Thread(target=self._await_return, name="redis-probe", daemon=True).start()
            return _DOWN

    def _await_return(self) -> None:
        while not self._closed.wait(self._pause):
            try:
                # A Redis that is full or read-only still answers a ping.
                self._redis.set(_name("probe"), 1, px=1000)
            except Exception:
                continue
            self._fallback.close()
            self._outage.release()
            logger.info("Redis is back.")
            return


def open_cache(settings: CacheSettings) -> Cache:
    """The configured cache. Nothing connects until it is first used."""
    if settings.redis_url:
        return RedisCache(settings.redis_url.get_secret_value(), settings)
    return MemoryCache(settings.max_entries)


def _name(key: str) -> bytes:
    return (_PREFIX + key).encode(errors="surrogatepass")


def _redis_client(url: str, timeout: float) -> "Redis":
    try:
        from redis import Redis
        from redis.backoff import NoBackoff
        from redis.retry import Retry
    except ImportError:
        raise ConfigError(
            "cache.redis_url is set, but the Redis client is not installed. "
            "Install moviefinder with the redis extra."
        ) from None
    try:
        return Redis.from_url(
            url, socket_timeout=timeout, socket_connect_timeout=timeout, retry=Retry(NoBackoff(), 0)
        )
    except ValueError:
        # The cause is dropped because it may quote a password.
        raise ConfigError(
            "Bad value for cache.redis_url: should look like redis://host:6379/0."
        ) from None
