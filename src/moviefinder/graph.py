"""The conversation as a LangGraph graph. Importing it touches neither disk nor network."""

import logging
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from moviefinder.errors import MovieFinderError
from moviefinder.metrics import NODE_SECONDS
from moviefinder.nodes.answer import answer
from moviefinder.nodes.classify import classify
from moviefinder.nodes.confirm import confirm
from moviefinder.nodes.enrich import enrich
from moviefinder.nodes.give_up import give_up
from moviefinder.nodes.guide import guide
from moviefinder.nodes.plan import plan
from moviefinder.nodes.prefer import prefer
from moviefinder.nodes.present import present
from moviefinder.nodes.recommend import offer, recommend
from moviefinder.nodes.refine import refine
from moviefinder.nodes.search import search
from moviefinder.nodes.speech import emit, say
from moviefinder.services import Services
from moviefinder.settings import Settings
from moviefinder.state import Input, State, completed, new_turn

if TYPE_CHECKING:
    from moviefinder.services import ChatModels

__all__ = ["build_graph", "graph"]

logger = logging.getLogger(__name__)

Graph = CompiledStateGraph[State, None, Input, State]
Node = Callable[[State, Services], State]
_NODES = (
    classify, refine, plan, search, enrich, present, give_up,
    confirm, answer, recommend, offer, prefer, guide,
)  # fmt: skip


def after_classify(
    state: State,
) -> Literal["refine", "confirm", "answer", "recommend", "prefer", "guide"]:
    kind = state["intent"]["kind"]
    if kind == "recommend" or (state["recommending"] and kind in ("reject", "more", "correct")):
        return "recommend"
    if kind in ("greeting", "unclear", "invalid"):
        return "guide"
    if kind == "preference":
        return "prefer"
    return "confirm" if kind == "pick" else "answer" if kind == "ask" else "refine"


def after_refine(state: State) -> Literal["plan", "give_up", "guide"]:
    if not state["clues"]:
        return "guide"
    return "give_up" if state["phase"] == "ended" else "plan"


def after_enrich(state: State) -> Literal["present", "offer"]:
    return "offer" if state["phase"] == "recommendation" else "present"


# A node that has replied ends the turn, so each of these is only where it goes otherwise.
_NEXT: dict[Node, tuple[Callable[[State], str] | None, list[str]]] = {
    classify: (after_classify, ["refine", "confirm", "answer", "recommend", "prefer", "guide"]),
    refine: (after_refine, ["plan", "give_up", "guide"]),
    plan: (None, ["search"]),
    search: (None, ["enrich"]),
    enrich: (after_enrich, ["present", "offer"]),
    confirm: (None, ["answer"]),
    recommend: (None, ["enrich"]),
    prefer: (None, ["recommend"]),
}


def build_graph(
    checkpointer: Checkpointer = None,
    settings: Settings | None = None,
    chat_model: "ChatModels | None" = None,
) -> Graph:
    """`chat_model` is a LangChain chat model for all stages, or a mapping from stage to model."""
    return compile_graph(Services(settings, chat_model), checkpointer)


def compile_graph(services: Services, checkpointer: Checkpointer = None) -> Graph:
    builder = StateGraph(State, input_schema=Input)
    for node in _NODES:
        builder.add_node(node.__name__, _bound(node, services))
        if node in _NEXT:
            route, targets = _NEXT[node]
            router = _router(route, targets[0])
            builder.add_conditional_edges(node.__name__, router, [*targets, END])
        else:
            builder.add_edge(node.__name__, END)
    builder.add_edge(START, "classify")
    return builder.compile(checkpointer, name="moviefinder")


def _router(choose: Callable[[State], str] | None, only: str) -> Callable[[State], str]:
    def route(state: State) -> str:
        return END if state["replied"] else choose(state) if choose else only

    return route


def _bound(node: Node, services: Services) -> Any:
    """Nodes are synchronous, so LangGraph runs them off the event loop under `ainvoke`."""
    name = node.__name__

    def run(state: State) -> State:
        emit({"type": "stage", "stage": name})
        started, state = time.perf_counter(), completed(state)
        try:
            update = node(state, services)
        except MovieFinderError as error:
            first: State = {**state, **new_turn()} if node is classify else {}
            update = {**first, **say(str(error), []), "notices": [str(error)], "error": str(error)}
        seconds = time.perf_counter() - started
        NODE_SECONDS.labels(name).observe(seconds)
        logger.info("%s: %s (%.1f ms)", name, _decision(name, update), 1000 * seconds)
        return {**update, "replied": any(each.type == "ai" for each in update.get("messages", []))}

    return run


def _decision(name: str, update: State) -> str:
    if update.get("error"):
        return "failed"
    if name == "classify":
        return update["intent"]["kind"]
    values: dict[str, Any] = {**update}
    lists = ("clues", "answers", "rejected", "candidates", "questions", "notices")
    told = [f"{len(values[key])} {key}" for key in lists if values.get(key)]
    told += [f"{key} {values[key]}" for key in ("phase", "tokens") if values.get(key)]
    return ", ".join(told) or "nothing to add"


graph = build_graph()
