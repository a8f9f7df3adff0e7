"""The one state that passes between the graph's nodes. Apart from `messages` it is plain JSON."""

from typing import Annotated, Any, Literal, cast

from langchain_core.messages import AnyMessage
from langgraph.graph.message import add_messages
from pydantic import with_config
from typing_extensions import TypedDict  # Before 3.12, pydantic cannot describe the standard one.

from moviefinder.llm.plan import Plan
from moviefinder.llm.usage import Tokens, Usage, add_tokens
from moviefinder.understanding.applying import Effort, Next
from moviefinder.understanding.commands import Stored
from moviefinder.understanding.memory import Memory, Named, Step, Understood, new_search


def merge_messages(kept: Any, given: Any) -> Any:
    """A parent graph hands its whole history in again, with the messages that left this state."""
    ids = [getattr(each, "id", None) for each in given] if isinstance(given, list) else []
    if kept and kept[0].id in ids:
        given = given[ids.index(kept[0].id) :]
    return add_messages(kept, given)


def add_notices(told: list[str], more: list[str]) -> list[str]:
    return list(dict.fromkeys(told + more))


class Draft(TypedDict, total=False):
    """The turn so far. Nothing in it counts until `present` has shown it."""

    changes: Memory
    next: Next | None
    effort: Effort
    step: Step
    """How the turn can be undone, but for the changes, which `present` adds."""
    undone: Step
    offer: list[Stored]
    paragraphs: list[str]
    listing: Literal["found", "recommended"]
    """Which kind of new list the changes hold, if any."""
    closing: str
    """What follows the list."""
    unspoken: list[str]
    """Notices that the text leaves out."""


class State(Memory, total=False):
    """Only `messages` need be given. docs/python.md names the keys that are public."""

    # The thread's. `Memory` has the rest of them, and the search's.
    messages: Annotated[list[AnyMessage], merge_messages]
    user: str
    """For a caller that gives no context."""
    past: list[Step]
    offer: list[Stored]
    """What a bare yes does, if the last reply proposed something."""
    understood: list[Understood]
    turned_down: list[Named]
    plan: Plan

    # The turn's.
    commands: list[Stored]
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


def completed(state: State) -> State:
    """The state with a value for every key that a caller or an older version left out."""
    thread = State(messages=[], no_spoilers=False, past=[], offer=[], understood=[], turned_down=[])
    turn = State(plan={}, commands=[], draft={}, error=None, notices=[], tokens={})
    return cast(State, {**new_search(), **thread, **turn, **state})


def memory_of(state: State) -> Memory:
    """What will be remembered once this turn's draft is shown."""
    known: dict[str, Any] = {**state, **state["draft"].get("changes", {})}
    return cast(Memory, {key: known[key] for key in Memory.__annotations__})


def drafted(state: State, *paragraphs: str, changes: Memory | None = None) -> Draft:
    """The draft, with more to say or to change."""
    draft = state["draft"]
    return {
        **draft,
        "paragraphs": [*draft.get("paragraphs", []), *filter(None, paragraphs)],
        "changes": draft.get("changes", Memory()) | (changes or {}),
    }


def spent(usage: Usage, *notices: str) -> State:
    """The update that adds a node's tokens and notices to the turn's; empty if there are none."""
    update = State(tokens=usage.tokens) if usage.tokens else State()
    if told := [*usage.notices, *notices]:
        update["notices"] = told
    return update
