"""Waiting for what happens in the background."""

import time

import pytest


def eventually(probe, seconds=20):
    """The first true result of `probe()`."""
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        if time.monotonic() > deadline:
            pytest.fail(f"still false after {seconds} s")
        time.sleep(0.02)
    return result
