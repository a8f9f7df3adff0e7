"""What some model calls cost, and what the user must be told of them."""

import threading

from moviefinder.infra.metrics import DEGRADED, TOKENS

Tokens = dict[str, dict[str, int]]
"""By stage, as `input` and `output`."""


def add_tokens(spent: Tokens, more: Tokens) -> Tokens:
    return spent | {
        stage: {way: count + spent.get(stage, {}).get(way, 0) for way, count in counts.items()}
        for stage, counts in more.items()
    }


class Usage:
    """A node makes one, lends it to the stages that it calls, and returns what it holds."""

    def __init__(self) -> None:
        self.tokens: Tokens = {}
        self.notices: list[str] = []
        self._lock = threading.Lock()

    def count(self, stage: str, read: int, written: int) -> None:
        TOKENS.labels(stage, "input").inc(read)
        TOKENS.labels(stage, "output").inc(written)
        with self._lock:
            self.tokens = add_tokens(self.tokens, {stage: {"input": read, "output": written}})

    def fall_back(self, stage: str, notice: str) -> None:
        DEGRADED.labels(stage).inc()
        with self._lock:
            self.notices += [notice] * (notice not in self.notices)
