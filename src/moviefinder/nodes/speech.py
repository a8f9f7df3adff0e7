"""How a node speaks to the user."""

from contextlib import suppress
from typing import Any

from langchain_core.messages import AIMessage
from langgraph.config import get_stream_writer

from moviefinder.dialogue import wording
from moviefinder.state import State
from moviefinder.text import printable


def emit(event: dict[str, Any]) -> None:
    """Send an event to whoever streams the graph in `custom` mode."""
    with suppress(RuntimeError, KeyError):  # Outside a graph nobody listens.
        get_stream_writer()(event)


def say(text: str, notices: list[str]) -> State:
    """The update that ends a turn with this reply."""
    notices = list(dict.fromkeys(notices))
    message = AIMessage(printable(wording.paragraphs(text, wording.notes(notices))))
    return State(messages=[message], notices=notices)
