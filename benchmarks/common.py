"""What the search benchmarks share."""

import time
from pathlib import Path

import numpy as np

from moviefinder import Settings
from training.examples import read_rows

KEYLESS = {"llm": {"provider": "none"}, "tmdb": {"api_key": None}, "wikimedia": {"contact": None}}


def keyless_settings(**overrides):
    return Settings(**KEYLESS, **overrides)


def read_queries(path):
    return read_rows(Path(path), "id", "text", "answer")


def interval(values):
    """The mean and its 95% bootstrap interval."""
    values = np.asarray(values, float)
    means = np.random.default_rng(0).choice(values, (2000, len(values))).mean(1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{values.mean():.3f} ({low:.3f} to {high:.3f})"


def timed(function, *arguments):
    """The result, and the milliseconds that it took."""
    started = time.perf_counter()
    result = function(*arguments)
    return result, 1000 * (time.perf_counter() - started)


def print_table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def peak_megabytes():
    """This process's peak resident memory, mapped files included."""
    import psutil

    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return psutil.Process().memory_info().rss / 2**20
