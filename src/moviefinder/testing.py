"""Try a node, or the whole graph, with no index, no model and no network.

>>> from moviefinder.nodes.classify import classify
>>> update = classify(fake_state(messages=[("user", "a shark at a beach town")]), fake_services())
"""

import itertools
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.graph.message import add_messages

from moviefinder.catalog.film import Film
from moviefinder.catalog.starter import starter_films
from moviefinder.errors import InputError
from moviefinder.indexing.in_memory import MemoryIndex
from moviefinder.infra.cache import MemoryCache
from moviefinder.language.text import join_words
from moviefinder.metadata.facts import Facts, catalog_facts, overlay
from moviefinder.metadata.service import Metadata
from moviefinder.search.candidates import candidate_of
from moviefinder.search.engine import Engine
from moviefinder.services import Services, Tool
from moviefinder.settings import Settings
from moviefinder.settings.layers import defaults, merge
from moviefinder.state import State, completed
from moviefinder.tastes.store import Tastes

__all__ = ["fake_services", "fake_state"]

_TITLES = (
    "Alien", "Aliens", "Die Hard", "Fargo", "Groundhog Day", "Jaws", "Phantasm", "The Iron Giant",
    "Titanic", "Toy Story",
)  # fmt: skip

Reply = str | Mapping[str, object] | AIMessage | Exception


def fake_state(**keys: Any) -> State:
    """A whole state. Messages may be pairs, and `candidates` and `confirmed` starter titles."""
    if unknown := sorted(keys.keys() - State.__annotations__.keys()):
        known = ", ".join(State.__annotations__)
        raise InputError(f"The state has no key {join_words(unknown, 'or')}. It has: {known}.")

    def listed(given: Any) -> Any:
        return candidate_of(_film(given), 0.2) if isinstance(given, str) else given

    keys["messages"] = add_messages([], keys.get("messages", []))
    keys["candidates"] = [listed(each) for each in keys.get("candidates", [])]
    keys["confirmed"] = listed(keys.get("confirmed"))
    phase = "qa" if keys["confirmed"] else "refinement" if keys["candidates"] else "discovery"
    return completed(cast(State, {"phase": phase, **keys}))


def fake_services(
    films: Sequence[str | Mapping[str, Any]] = _TITLES,
    *,
    replies: Mapping[str, Reply | Sequence[Reply]] | None = None,
    facts: Mapping[str, Mapping[str, Any]] | None = None,
    tools: Sequence[Tool] = (),
    **settings: Any,
) -> Services:
    """The real search over a few films, all in memory. No file or variable of yours is read.

    `films` are starter titles, or mappings with a `title`, `plot` and so on. `replies` gives each
    stage named a chat model that says them in turn: text, JSON, an AIMessage with tool calls, or
    an error to raise. `facts` are live facts by title. The rest are sections of the settings.
    """
    checked = Settings.exactly(merge(defaults(), {"home": "unused", "config": None, **settings}))
    models = {stage: _ScriptedModel.saying(said) for stage, said in (replies or {}).items()}
    parts = {
        "engine": Engine(MemoryIndex([*map(_film, films)], checked), checked),
        "metadata": _ScriptedMetadata(checked, facts or {}),
        "tastes": Tastes(checked, in_memory=True),
    }
    return Services(checked, models, tools, parts)


def _film(given: str | Mapping[str, Any]) -> Film:
    if not isinstance(given, str):
        values: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}
        return replace(Film(f"own:{given['title']}", "", plot_source="user"), **values)
    for film in starter_films():
        if given in (film.title, film.label):
            return film
    raise InputError(f"The starter has no film {given!r}. Give a mapping with a title and a plot.")


class _ScriptedModel(BaseChatModel):
    next_reply: Callable[[], Any]

    @classmethod
    def saying(cls, replies: Reply | Sequence[Reply]) -> Self:
        """The last reply is repeated."""
        script = [*replies] if isinstance(replies, list | tuple) else [replies]
        endless: Iterator[object] = itertools.chain(script, itertools.repeat(script[-1]))
        return cls(next_reply=lambda: next(endless))

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **_: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        reply = self.next_reply()
        if isinstance(reply, Exception):
            raise reply
        if not isinstance(reply, AIMessage):
            reply = AIMessage(reply if isinstance(reply, str) else json.dumps(reply))
        return ChatResult(generations=[ChatGeneration(message=reply.model_copy())])


class _ScriptedMetadata(Metadata):
    def __init__(self, settings: Settings, facts: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__(settings, MemoryCache())
        self._live = facts

    def facts(self, films: Sequence[Film]) -> tuple[list[Facts], list[str]]:
        return [overlay(catalog_facts(film), self._live.get(film.title, {})) for film in films], []
