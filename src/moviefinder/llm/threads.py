"""Run model calls where they can be given up on, and where no chat stream hears them."""

import contextvars
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.runnables.config import ensure_config, var_child_runnable_config

Item = TypeVar("Item")


def in_background(work: Callable[[], Item]) -> Future[Item]:
    """Unlike a pool's, this thread does not keep the process alive while a provider hangs."""
    future: Future[Item] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=detached().run, args=[run], daemon=True).start()
    return future


def until(deadline: float, produce: Callable[[], Iterable[Item]]) -> Generator[Item, None, None]:
    """The items as they come. Raises TimeoutError at the deadline, however they trickle."""
    items: queue.SimpleQueue[Any] = queue.SimpleQueue()
    abandoned = threading.Event()

    def pump() -> None:
        for item in produce():
            if abandoned.is_set():
                return
            items.put(item)

    finished = in_background(pump)
    finished.add_done_callback(items.put)
    try:
        while (left := deadline - time.monotonic()) > 0:
            if (item := items.get(timeout=left)) is finished:
                finished.result()
                return
            yield item
    except queue.Empty:
        pass
    finally:
        abandoned.set()
    raise TimeoutError


def detached() -> contextvars.Context:
    """This context with the graph's tracers, but not its streams or its checkpointer."""
    callbacks = ensure_config().get("callbacks")
    if isinstance(callbacks, BaseCallbackManager):
        callbacks = callbacks.copy()
        for handler in {*callbacks.handlers, *callbacks.inheritable_handlers}:
            if hasattr(handler, "tap_output_iter"):  # How LangChain tells a streaming handler.
                callbacks.remove_handler(handler)
    context = contextvars.copy_context()
    context.run(var_child_runnable_config.set, {"callbacks": callbacks, "tags": ["nostream"]})
    return context
