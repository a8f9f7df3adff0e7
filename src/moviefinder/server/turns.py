"""Where turns run: each in a thread, with few of them computing at a time.

Python runs one thread at a time, so fifty turns at once take longer in all than fifty in a row,
and more memory. They queue for a place, and one that only waits for a model gives its place up.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

_PLACES = 2
_LOOK_EVERY = 0.025
_MOST_LOOKS = 10  # Other work, such as an import, can keep the process from looking idle.
_IDLE_SHARE = 0.05


class Turns:
    def __init__(self, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, "turn")
        self._places = asyncio.Semaphore(_PLACES)
        self._watchers: set[asyncio.Task[None]] = set()

    async def start(self, work: Callable[[], None]) -> None:
        """Once started, the work runs to its end whether or not anyone waits for it."""
        await self._places.acquire()
        running = asyncio.wrap_future(self._threads.submit(work))
        watcher = asyncio.create_task(self._hold_place(running))
        self._watchers.add(watcher)
        watcher.add_done_callback(self._watchers.discard)

    async def finish(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)

    async def _hold_place(self, running: "asyncio.Future[None]") -> None:
        for _ in range(_MOST_LOOKS):
            used = time.process_time()
            await asyncio.wait([running], timeout=_LOOK_EVERY)
            if running.done() or time.process_time() - used < _IDLE_SHARE * _LOOK_EVERY:
                break
        self._places.release()
