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
from moviefinder.state import Input, State

__all__ = ["build_graph", "graph"]

Graph = CompiledStateGraph[State, Context, Input, State]


def after_classify(
    state: State,
) -> Literal["refine", "confirm", "answer", "recommend", "prefer", "guide"]:
    kind = "invalid" if state.get("error") else state["intent"]["kind"]
    if kind != "invalid" and "tastes_version" in state["intent"]:
        return "prefer"
    if kind == "recommend" or (state.get("recommending") and kind in ("reject", "more", "correct")):
        return "recommend"
    if kind in ("greeting", "unclear", "invalid"):
        return "guide"
    return "confirm" if kind == "pick" else "answer" if kind == "ask" else "refine"


def after_refine(state: State) -> Literal["plan", "give_up", "guide"]:
    if not state.get("clues"):
        return "guide"
    return "give_up" if state["draft"].get("view", {}).get("phase") == "ended" else "plan"


def after_confirm(state: State) -> Literal["answer", "present"]:
    return "answer" if state["intent"].get("question") else "present"


def after_prefer(state: State) -> Literal["recommend", "present"]:
    return "present" if state["intent"]["kind"] == "preference" else "recommend"


def after_enrich(state: State) -> Literal["offer", "present"]:
    return "offer" if state["draft"].get("listing") == "recommended" else "present"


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
    builder.add_edge("answer", "present")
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
