"""What the clients of TMDB and Wikimedia share: deadlines, outages and HTTP basics."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from moviefinder.errors import ServiceError
from moviefinder.infra.metrics import UPSTREAM_ERRORS

if TYPE_CHECKING:
    import httpx

logger = logging.getLogger(__name__)

T = TypeVar("T")
K = TypeVar("K")

_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


class UnavailableError(ServiceError):
    """A failure that every other request would meet too, unlike an error about one film."""


class Remote:
    """An outside service, which is left alone for `pause` seconds once it is found down.

    All its methods run on one event loop.
    """

    def __init__(
        self, name: str, url: str, headers: Mapping[str, str], timeout: float, pause: float
    ) -> None:
        self.name = name
        self._url, self._headers, self._timeout, self._pause = url, headers, timeout, pause
        self._client: httpx.AsyncClient | None = None
        self._answers = 0
        self._outage = (0.0, "")

    async def send(self, method: str, url: str, **options: Any) -> "httpx.Response":
        """One request. Errors name no URL and no header, where a key could be."""
        try:
            # httpx's own timeouts start anew with each chunk of a reply that trickles in.
            async with asyncio.timeout(self._timeout):
                response = await self._connect().request(method, url, **options)
        except TimeoutError:
            raise self._too_slow(self._timeout) from None
        except Exception as error:
            problem = f"{self.name} cannot be reached ({type(error).__name__})."
            raise UnavailableError(problem) from None
        self._answers += response.is_success
        return response

    async def each(
        self,
        job: Callable[[K], Awaitable[T]],
        items: Sequence[K],
        deadline: float,
        in_background: bool = False,
    ) -> list[T | ServiceError]:
        """Do the job for all items at once. Each gets its result, or its own failure.

        A background job starts no pause, or one failing endpoint would keep all the others off.
        """
        until, reason = self._outage
        if time.monotonic() < until:
            return [UnavailableError(reason)] * len(items)
        with suppress(
            Exception
        ):  # Loading httpx is not the service's delay; `send` reports faults.
            self._connect()
        answers = self._answers
        tasks = [asyncio.create_task(self._guarded(job, item)) for item in items]
        try:
            await asyncio.wait(tasks, timeout=deadline)
            results = [t.result() if t.done() else self._too_slow(deadline) for t in tasks]
        finally:
            for task in tasks:
                task.cancel()
        failures = [result for result in results if isinstance(result, ServiceError)]
        UPSTREAM_ERRORS.labels(self.name.lower()).inc(len(failures))
        # One film's error says nothing about the service, and neither does a busy limiter.
        widespread = len(failures) > 1 or any(isinstance(f, UnavailableError) for f in failures)
        if widespread and self._answers == answers and not in_background:
            self.leave_alone(str(failures[0]), self._pause)
        return results

    def leave_alone(self, reason: str, seconds: float) -> None:
        self._outage = max(self._outage, (time.monotonic() + seconds, reason))

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _guarded(self, job: Callable[[K], Awaitable[T]], item: K) -> T | ServiceError:
        try:
            return await job(item)
        except ServiceError as error:
            return error
        except Exception as error:
            logger.debug("Reading a reply of %s raised %s.", self.name, type(error).__name__)
            return self.unreadable()

    def unreadable(self) -> ServiceError:
        return ServiceError(f"{self.name} sent a reply that cannot be read.")

    def _too_slow(self, seconds: float) -> ServiceError:
        return UnavailableError(f"{self.name} did not answer within {seconds:g} s.")

    def _connect(self) -> "httpx.AsyncClient":
        if self._client is None:
            import httpx

            is_local = urlsplit(self._url).hostname in _LOCAL_HOSTS  # No proxy can reach those.
            self._client = httpx.AsyncClient(
                headers=self._headers, timeout=None, trust_env=not is_local
            )
        return self._client
