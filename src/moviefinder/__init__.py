"""Find a film you half remember."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from moviefinder.conversations.conversation import Conversation, Reply
    from moviefinder.errors import MovieFinderError
    from moviefinder.finder import MovieFinder
    from moviefinder.search.candidates import Candidates
    from moviefinder.settings import Settings

__all__ = ["Candidates", "Conversation", "MovieFinder", "MovieFinderError", "Reply", "Settings"]

_MODULES = {
    "Candidates": "search.candidates",
    "Conversation": "conversations.conversation",
    "MovieFinder": "finder",
    "MovieFinderError": "errors",
    "Reply": "conversations.conversation",
    "Settings": "settings",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `moviefinder --help` need not load LangGraph."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
