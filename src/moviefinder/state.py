"""The one state that passes between the graph's nodes. Apart from `messages` it is plain JSON."""

from typing import Annotated, Any, Literal, cast

from langchain_core.messages import AnyMessage
from langgraph.graph.message import add_messages
from pydantic import with_config
from typing_extensions import TypedDict  # Before 3.12, pydantic cannot describe the standard one.

from moviefinder.llm.plan import Plan
from moviefinder.llm.usage import Tokens, Usage, add_tokens
from moviefinder.recommend.request import Request
from moviefinder.search.candidates import Candidate
from moviefinder.search.questions import Answer, Question
from moviefinder.understanding.intent import Intent, Phase


def merge_messages(kept: Any, given: Any) -> Any:
    """A parent graph hands its whole history in again, with the messages that left this state."""
    ids = [getattr(each, "id", None) for each in given] if isinstance(given, list) else []
    if kept and kept[0].id in ids:
        given = given[ids.index(kept[0].id) :]
    return add_messages(kept, given)


def add_notices(told: list[str], more: list[str]) -> list[str]:
    return list(dict.fromkeys(told + more))


class Recommending(TypedDict, total=False):
    request: Request
    told: list[str]
    """The notices that came with the last list, which the next need not repeat."""


class View(TypedDict, total=False):
    """What is on show."""

    phase: Phase
    candidates: list[Candidate]
    confirmed: Candidate | None
    questions: list[Question]
    recommending: Recommending
    """Empty if the candidates came from a search."""


class Draft(TypedDict, total=False):
    """The reply so far. Nothing in it counts until `present` has shown it."""

    view: View
    paragraphs: list[str]
    listing: Literal["found", "recommended"]
    """Which kind of new list the view holds, if any."""
    closing: str
    """What follows a list of recommendations."""
    unspoken: list[str]
    """Notices that the text leaves out."""


class State(View, total=False):
    """Only `messages` need be given. docs/python.md names the keys that are public."""

    # The thread's, with those of `View`.
    messages: Annotated[list[AnyMessage], merge_messages]
    user: str
    """For a caller that gives no context."""

    # The search's.
    clues: list[str]
    answers: list[Answer]
    asked: list[str]
    rejected: list[str]
    passed: list[str]
    """Films paged past, which a new clue can bring back."""
    tried: list[str]
    """The labels of the films shown in this search."""
    cycles: int
    spoilers: bool
    plan: Plan

    # The turn's.
    intent: Intent
    draft: Draft
    error: str | None
    """Why this turn could not be carried out."""
    notices: Annotated[list[str], add_notices]
    tokens: Annotated[Tokens, add_tokens]


def _messages_alone(schema: dict[str, Any]) -> None:
    schema["properties"] = {"messages": schema["properties"]["messages"]}


@with_config(json_schema_extra=_messages_alone)
class Input(State):
    """A message. A caller with no checkpointer passes the rest of the last state back too."""


def empty_view() -> View:
    return View(phase="discovery", candidates=[], confirmed=None, questions=[], recommending={})


def new_search() -> State:
    return State(
        clues=[], answers=[], asked=[], rejected=[], passed=[], tried=[], cycles=0, spoilers=False
    )


def completed(state: State) -> State:
    """The state with a value for every key that a caller or an older version left out."""
    rest = State(messages=[], plan={}, draft={}, error=None, notices=[], tokens={})
    return cast(State, {**empty_view(), **new_search(), **rest, **state})


def view_of(state: State) -> View:
    """What will be on show once this turn's draft is."""
    shown = View(
        phase=state["phase"],
        candidates=state["candidates"],
        confirmed=state["confirmed"],
        questions=state["questions"],
        recommending=state["recommending"],
    )
    return shown | state["draft"].get("view", {})


def drafted(state: State, *paragraphs: str, view: View | None = None) -> Draft:
    """The draft, with more to say or to show."""
    draft = state["draft"]
    return {
        **draft,
        "paragraphs": [*draft.get("paragraphs", []), *filter(None, paragraphs)],
        "view": draft.get("view", View()) | (view or {}),
    }


def spent(usage: Usage, *notices: str) -> State:
    """The update that adds a node's tokens and notices to the turn's; empty if there are none."""
    update = State(tokens=usage.tokens) if usage.tokens else State()
    if told := [*usage.notices, *notices]:
        update["notices"] = told
    return update
