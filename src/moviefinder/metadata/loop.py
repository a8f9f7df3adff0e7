"""One event loop for outside calls, so that every thread shares the same limits and clients."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

from moviefinder.errors import ServiceError

T = TypeVar("T")

_CLOSED = "The finder has been closed."


class BackgroundLoop:
    """Starts its thread on first use, and awaits `clean_up` there when closed."""

    def __init__(self, clean_up: Callable[[], Awaitable[None]]) -> None:
        self._clean_up = clean_up
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._closed = False

    def submit(self, job: Coroutine[Any, Any, T]) -> Future[T]:
        with self._lock:
            if self._closed:
                job.close()
                raise ServiceError(_CLOSED)
            if self._running is None:
                loop = asyncio.new_event_loop()
                thread = threading.Thread(
                    target=loop.run_forever, name="outside-calls", daemon=True
                )
                thread.start()
                self._running = (loop, thread)
            return asyncio.run_coroutine_threadsafe(job, self._running[0])

    def run(self, job: Coroutine[Any, Any, T]) -> T:
        future = self.submit(job)
        try:
            return future.result()
        except CancelledError:
            raise ServiceError(_CLOSED) from None
        finally:
            future.cancel()  # Ctrl-C in the caller ends the job too.

    def close(self) -> None:
        with self._lock:
            running, self._running, self._closed = self._running, None, True
        if running:
            loop, thread = running
            asyncio.run_coroutine_threadsafe(self._wind_down(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    async def _wind_down(self) -> None:
        # A cancellation can be lost in a race with a timeout, so it is repeated.
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=0.1)
        await self._clean_up()
        await asyncio.get_running_loop().shutdown_asyncgens()
