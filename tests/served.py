"""The real application on a loopback port, in a thread of the test's process."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from tiny_sources import FILES

from benchmarks.server_process import Client
from moviefinder import MovieFinder
from moviefinder.catalog import download
from moviefinder.server.app import create_app
from moviefinder.server.build import _build

SHARK = "a shark attacks swimmers at a beach town"
VAGUE = "people on a boat at sea are in danger and some of them die"
TOKENS = {"ann": "ann-0123456789abcdef", "bob": "bob-0123456789abcdef"}
_STAGES = ("classifier", "planner", "matcher", "recall", "reranker", "synthesiser", "qa")


@contextmanager
def served(settings):
    with MovieFinder(settings) as finder, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(create_app(finder), log_config=None, ws="none", loop="asyncio")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            with Client(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                yield client
        finally:
            server.should_exit = True
            thread.join(60)


def synthesiser_at(server, **more):
    """The `llm` section for a model that only compares the best films."""
    stages = {name: {"enabled": name == "synthesiser"} for name in _STAGES}
    return {"provider": "compatible", "base_url": f"{server.url}/v1", "model": "m"} | stages | more


def build_tiny(settings, pipe):
    """The real build, from the tiny mirror. It is here so that a new process can import it."""
    download.pinned_files = lambda: FILES
    _build(settings, pipe)
