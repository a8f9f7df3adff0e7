"""Build the full catalogue in a process of its own, which leaves the server quick and small."""

import multiprocessing
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from moviefinder.errors import ConflictError, MovieFinderError
from moviefinder.finder import MovieFinder
from moviefinder.infra.progress import Progress
from moviefinder.server.replies import BuildState
from moviefinder.settings import Settings

_DIED = "The build stopped early, perhaps for lack of memory. Start it again to resume."


class Build:
    def __init__(self, settings: Settings) -> None:
        self.state = BuildState()
        self._settings = settings
        self._process: BaseProcess | None = None
        self._lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            if self.state.state == "running":
                raise ConflictError("The catalogue is being built already.")
            context = multiprocessing.get_context("spawn")
            reader, writer = context.Pipe(duplex=False)
            with writer:
                self._process = context.Process(target=_build, args=[self._settings, writer])
                self._process.start()
            self.state = BuildState(state="running", stage="Starting")
            threading.Thread(target=self._follow, args=[self._process, reader], daemon=True).start()

    def stop(self) -> None:
        """The index in use stays whole, and the downloads resume next time."""
        if self._process:
            self._process.kill()

    def _follow(self, process: BaseProcess, reader: Connection) -> None:
        outcome = {"state": "failed", "problem": _DIED}
        with reader, suppress(EOFError, OSError):
            while "state" not in (news := reader.recv()):
                self.state = self.state.model_copy(update=news)
            outcome = news
        process.join()
        self.state = self.state.model_copy(update=outcome)


class _Reporter(Progress):
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._warnings: list[str] = []

    def update(self, stage: str, done: int, total: int) -> None:
        self._pipe.send({"stage": stage, "done": done, "total": total})

    def warn(self, message: str) -> None:
        self._warnings.append(message)
        self._pipe.send({"warnings": self._warnings})


def _build(settings: Settings, pipe: Connection) -> None:
    outcome: dict[str, Any] = {"state": "done"}
    with suppress(KeyboardInterrupt, BrokenPipeError), MovieFinder(settings) as finder:
        try:
            finder.setup(progress=_Reporter(pipe))
        except MovieFinderError as error:
            outcome = {"state": "failed", "problem": str(error)}
        pipe.send(outcome)
