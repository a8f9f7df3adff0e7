"""Turn a function of the state and the services into a node that LangGraph can run."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from langgraph.config import get_stream_writer
from langgraph.runtime import Runtime

from moviefinder.context import Context
from moviefinder.errors import MovieFinderError
from moviefinder.infra.metrics import NODE_SECONDS
from moviefinder.services import Services
from moviefinder.state import State, completed

logger = logging.getLogger(__name__)

Node = Callable[[State, Services], State]


def emit(event: dict[str, str]) -> None:
    """Send an event to whoever streams the graph in `custom` mode."""
    with suppress(RuntimeError, KeyError):  # Outside a graph nobody listens.
        get_stream_writer()(event)


def bind(node: Node, services: Services, subgraph: object = None) -> Any:
    """Once a node has failed, those after it do nothing, and `present` says why.

    Nodes are synchronous, so LangGraph runs them off the event loop under `ainvoke`.
    """
    name = node.__name__

    def run(state: State, runtime: Runtime[Context]) -> State:
        _ = subgraph  # LangGraph finds a node's subgraph among the names that it uses.
        if state.get("error") and name not in ("classify", "present"):
            return {}
        emit({"type": "stage", "stage": name})
        started = time.perf_counter()
        try:
            update = node(completed(state), services.within(_context(state, runtime)))
        except MovieFinderError as error:
            update = State(error=str(error), notices=[str(error)])
        seconds = time.perf_counter() - started
        NODE_SECONDS.labels(name).observe(seconds)
        logger.info("%s: %s (%.1f ms)", name, _decision(update), 1000 * seconds)
        return update

    return run


def _context(state: State, runtime: Runtime[Context]) -> Context:
    """On a LangGraph server that signs its callers in, no context makes one another user."""
    context = Context.of(runtime.context)
    signed_in = runtime.server_info and runtime.server_info.user
    user = (signed_in and signed_in.identity) or context.user or state.get("user")
    return context.model_copy(update={"user": user})


def _decision(update: State) -> str:
    """No word of the user's goes into a log."""
    if update.get("error"):
        return "failed"
    if "commands" in update:
        return ", ".join(str(each["command"]) for each in update["commands"])
    changes = {**update, **update.get("draft", {}).get("changes", {})}
    told = [f"{len(each)} {key}" for key, each in changes.items() if isinstance(each, list)]
    told += [f"{key} {changes[key]}" for key in ("phase", "tokens") if changes.get(key)]
    return ", ".join(told) or "nothing to add"
