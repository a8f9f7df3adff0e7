"""The one state that passes between the graph's nodes. Apart from `messages` it is plain JSON."""

from typing import Annotated, Any

from langchain_core.messages import AnyMessage
from langgraph.graph.message import add_messages
from pydantic import with_config
from typing_extensions import TypedDict  # Before 3.12, pydantic cannot describe the standard one.

from moviefinder.candidates import Candidate
from moviefinder.dialogue.intent import Intent, Phase
from moviefinder.search.questions import Answer, Question

DEFAULT_USER = "local"


class State(TypedDict, total=False):
    """Only `messages` need be given. The keys down to `tokens` are public; the rest may change."""

    messages: Annotated[list[AnyMessage], add_messages]
    phase: Phase
    candidates: list[Candidate]
    confirmed: Candidate | None
    questions: list[Question]
    notices: list[str]
    tokens: dict[str, dict[str, int]]
    """This turn's language-model tokens, by stage, as `input` and `output`."""

    user: str
    intent: Intent
    replied: bool
    """Whether the last node spoke, which ends the turn."""
    error: str | None
    """Why this turn could not be carried out."""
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
    plan: dict[str, Any]
    """What the language-model stages add to this turn's search."""
    recommending: dict[str, Any]
    """The request that the recommendations on show answer; empty if they came from a search."""


def _messages_alone(schema: dict[str, Any]) -> None:
    schema["properties"] = {"messages": schema["properties"]["messages"]}


@with_config(json_schema_extra=_messages_alone)
class Input(State):
    """A message. A caller with no checkpointer passes the rest of the last state back too."""


def new_search() -> State:
    """The keys that belong to one search, as they start."""
    return State(
        phase="discovery",
        candidates=[],
        confirmed=None,
        questions=[],
        clues=[],
        answers=[],
        asked=[],
        rejected=[],
        passed=[],
        tried=[],
        cycles=0,
        spoilers=False,
        recommending={},
    )


def new_turn() -> State:
    """The keys that belong to one turn, as they start."""
    return State(notices=[], tokens={}, error=None, plan={})


def completed(state: State) -> State:
    """The state with a value for every key that a caller or an older version left out."""
    return {**new_search(), **new_turn(), "user": DEFAULT_USER, "messages": [], **state}
