"""Answer a question about a film, in a subgraph: a ReAct agent and its tools.

With no language model the agent answers from the tools' material by itself. The subgraph keeps no
checkpoint, so a turn that is cancelled leaves no unanswered tool call behind.
"""

from typing import Annotated, Any, Literal

from langchain_core.messages import AnyMessage
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from typing_extensions import TypedDict

from moviefinder.answers.inquiry import Inquiry, Progress
from moviefinder.answers.keyless import answer_directly, wants_spoilers
from moviefinder.llm.usage import Tokens, Usage, add_tokens
from moviefinder.replies import finding
from moviefinder.services import Services
from moviefinder.state import State, add_notices, drafted, view_of


class Asking(TypedDict):
    film_id: str
    question: str
    spoilers: bool
    earlier: list[AnyMessage]
    progress: Progress
    text: str
    notices: Annotated[list[str], add_notices]
    tokens: Annotated[Tokens, add_tokens]


class Update(TypedDict, total=False):
    progress: Progress
    text: str
    notices: list[str]
    tokens: Tokens


def answer(state: State, services: Services) -> State:
    intent, view = state["intent"], view_of(state)
    subject = view["candidates"][intent["pick"]] if "pick" in intent else view["confirmed"]
    if subject is None:
        return State(draft=drafted(state, finding.HELP[view["phase"]]))
    allowed = services.settings.conversation.spoilers or state["spoilers"]
    asking = Asking(
        film_id=subject["film_id"],
        question=intent["question"],
        spoilers=allowed or wants_spoilers(intent["question"]),
        earlier=state["messages"][:-1],
        progress=Progress(steps=[], found={}, deadline=0),
        text="",
        notices=[],
        tokens={},
    )
    done = _unsaved.invoke(asking, context=services)
    update = State(draft=drafted(state, done["text"]))
    if done["notices"] or done["tokens"]:
        update |= State(notices=done["notices"], tokens=done["tokens"])
    return update


def agent(state: Asking, runtime: Runtime[Any]) -> Update:
    """Call for tools, or give the answer."""
    usage, text = Usage(), ""
    inquiry = _inquiry(state, runtime.context)
    if stage := runtime.context.stage("qa", usage):
        from moviefinder.answers.agent import think

        thought = think(stage, inquiry, state["progress"], state["earlier"])
        if not isinstance(thought, str):
            return Update(progress=thought, notices=usage.notices, tokens=usage.tokens)
        text = thought
    text = text or answer_directly(inquiry)
    return Update(text=text, notices=usage.notices + inquiry.notices, tokens=usage.tokens)


def tools(state: Asking, runtime: Runtime[Any]) -> Update:
    """Run the tools that the agent called for."""
    from moviefinder.answers.agent import act

    inquiry = _inquiry(state, runtime.context)
    return Update(progress=act(inquiry, state["progress"]), notices=inquiry.notices)


def after_agent(state: Asking) -> Literal["tools", "__end__"]:
    return "__end__" if state["text"] else "tools"


def _inquiry(state: Asking, services: Services) -> Inquiry:
    return Inquiry(
        state["question"],
        services.film(state["film_id"]),
        state["spoilers"],
        services.metadata,
        services.retriever,
        services.settings,
        services.tools,
    )


_builder: StateGraph[Asking, Any] = StateGraph(Asking)  # Its context is the services.
_builder.add_node("agent", agent)
_builder.add_node("tools", tools)
_builder.add_edge(START, "agent")
_builder.add_conditional_edges("agent", after_agent, ["tools", END])
_builder.add_edge("tools", "agent")
# LangGraph draws no subgraph that has its checkpoints turned off, so the one that runs is a twin.
answer_graph = _builder.compile(name="answer")
_unsaved = _builder.compile(checkpointer=False, name="answer")
