"""What the models cost a turn, and what the user must be told of them."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from moviefinder.metrics import DEGRADED, TOKENS


@dataclass
class Ledger:
    tokens: dict[str, dict[str, int]]
    notices: list[str]
    lock: threading.Lock = field(default_factory=threading.Lock)


_open: ContextVar[Ledger | None] = ContextVar("ledger", default=None)


@contextmanager
def accounting(tokens: Mapping[str, dict[str, int]], notices: Sequence[str]) -> Iterator[Ledger]:
    """Adds to copies of these every call made within, however deep, such as the title judge's."""
    ledger = Ledger(dict(tokens), list(notices))
    previous = _open.set(ledger)
    try:
        yield ledger
    finally:
        _open.reset(previous)


def record_tokens(stage: str, read: int, written: int) -> None:
    TOKENS.labels(stage, "input").inc(read)
    TOKENS.labels(stage, "output").inc(written)
    if ledger := _open.get():
        with ledger.lock:
            spent = ledger.tokens.get(stage, {"input": 0, "output": 0})
            ledger.tokens[stage] = {
                "input": spent["input"] + read,
                "output": spent["output"] + written,
            }


def record_fallback(stage: str, notice: str) -> None:
    DEGRADED.labels(stage).inc()
    if ledger := _open.get():
        with ledger.lock:
            ledger.notices += [notice] * (notice not in ledger.notices)
