"""The conversation as a LangGraph graph. Importing it touches neither disk nor network."""

from collections.abc import Sequence
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from moviefinder.context import Context
from moviefinder.nodes.answer import answer, answer_graph
from moviefinder.nodes.binding import bind
from moviefinder.nodes.classify import classify
from moviefinder.nodes.confirm import confirm
from moviefinder.nodes.enrich import enrich
from moviefinder.nodes.give_up import give_up
from moviefinder.nodes.guide import guide
from moviefinder.nodes.offer import offer
from moviefinder.nodes.plan import plan
from moviefinder.nodes.prefer import prefer
from moviefinder.nodes.present import present
from moviefinder.nodes.recommend import recommend
from moviefinder.nodes.refine import refine
from moviefinder.nodes.search import search
from moviefinder.services import ChatModels, Services, Tool
from moviefinder.settings import Settings
from moviefinder.state import Draft, Input, State
from moviefinder.understanding.commands import (
    Ask,
    Compare,
    Confirm,
    EraseTastes,
    Mark,
    ShowTastes,
    Why,
    loaded,
)

__all__ = ["build_graph", "graph"]

Graph = CompiledStateGraph[State, Context, Input, State]


def after_classify(
    state: State,
) -> Literal["prefer", "confirm", "answer", "refine", "recommend", "guide"]:
    if _has(state, Mark, ShowTastes, EraseTastes) or "marks" in _draft(state).get("undone", {}):
        return "prefer"
    return "guide" if (onward := after_prefer(state)) == "present" else onward


def after_prefer(state: State) -> Literal["confirm", "answer", "refine", "recommend", "present"]:
    return "confirm" if _has(state, Confirm) else after_confirm(state)


def after_confirm(state: State) -> Literal["answer", "refine", "recommend", "present"]:
    return "answer" if _has(state, Ask, Compare, Why) else after_answer(state)


def after_answer(state: State) -> Literal["refine", "recommend", "present"]:
    work = _draft(state).get("next")
    return "refine" if work == "search" else "recommend" if work == "recommend" else "present"


def after_refine(state: State) -> Literal["plan", "give_up"]:
    return "give_up" if _is_spent(state) else "plan"


def after_enrich(state: State) -> Literal["offer", "give_up", "present"]:
    if _draft(state).get("listing") == "recommended":
        return "offer"
    return "give_up" if _is_spent(state) else "present"


def _draft(state: State) -> Draft:
    return state.get("draft", {})


def _has(state: State, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in loaded(state.get("commands", [])))


def _is_spent(state: State) -> bool:
    return _draft(state).get("changes", {}).get("phase") == "ended"


def wire(services: Services) -> StateGraph[State, Context, Input, State]:
    builder = StateGraph(State, Context, input_schema=Input)
    for node in (classify, refine, plan, search, enrich, give_up, confirm):
        builder.add_node(node.__name__, bind(node, services))
    for node in (prefer, recommend, offer, guide, present):
        builder.add_node(node.__name__, bind(node, services))
    builder.add_node("answer", bind(answer, services, subgraph=answer_graph))

    builder.add_edge(START, "classify")
    builder.add_conditional_edges("classify", after_classify)
    builder.add_conditional_edges("refine", after_refine)
    builder.add_edge("plan", "search")
    builder.add_edge("search", "enrich")
    builder.add_conditional_edges("enrich", after_enrich)
    builder.add_edge("give_up", "present")
    builder.add_conditional_edges("confirm", after_confirm)
    builder.add_conditional_edges("answer", after_answer)
    builder.add_conditional_edges("prefer", after_prefer)
    builder.add_edge("recommend", "enrich")
    builder.add_edge("offer", "present")
    builder.add_edge("guide", "present")
    builder.add_edge("present", END)
    return builder


def compile_graph(services: Services, checkpointer: Checkpointer = None) -> Graph:
    return wire(services).compile(checkpointer, name="moviefinder")


def build_graph(
    checkpointer: Checkpointer = None,
    settings: Settings | None = None,
    chat_model: "ChatModels | None" = None,
    tools: "Sequence[Tool]" = (),
) -> Graph:
    """`chat_model` is a LangChain chat model for all stages, or a mapping from stage to model.

    `tools` are further tools for the Q&A agent. As a node of another graph, give
    `checkpointer=True`.
    """
    return compile_graph(Services(settings, chat_model, tools), checkpointer)


graph = build_graph()
