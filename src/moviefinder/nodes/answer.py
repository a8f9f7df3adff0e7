"""Answer a question about a film, in a subgraph: a ReAct agent and its tools.

With no language model the agent answers from the tools' material by itself. The subgraph keeps no
checkpoint, so a turn that is cancelled leaves no unanswered tool call behind.
"""

from dataclasses import replace
from typing import Annotated, Any, Literal

from langchain_core.messages import AnyMessage
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from typing_extensions import TypedDict

from moviefinder.answers import comparing
from moviefinder.answers.inquiry import Inquiry, Progress, Spoilers
from moviefinder.answers.keyless import answer_directly
from moviefinder.catalog.film import Film
from moviefinder.llm.usage import Tokens, Usage, add_tokens
from moviefinder.replies import finding
from moviefinder.services import Services
from moviefinder.state import State, add_notices, drafted, memory_of, spent
from moviefinder.understanding.commands import Ask, Compare, Stored, Why, loaded, only, stored
from moviefinder.understanding.memory import Memory


class Asking(TypedDict):
    ask: Stored
    spoilers: Spoilers
    earlier: list[AnyMessage]
    progress: Progress
    text: str
    is_withheld: bool
    notices: Annotated[list[str], add_notices]
    tokens: Annotated[Tokens, add_tokens]


class Update(TypedDict, total=False):
    progress: Progress
    text: str
    is_withheld: bool
    notices: list[str]
    tokens: Tokens


def answer(state: State, services: Services) -> State:
    memory, usage = memory_of(state), Usage()
    said, withheld = list[str](), list[Ask]()
    for command in loaded(state["commands"]):
        if isinstance(command, Ask):
            asking = Asking(
                ask=stored(command)[0],
                spoilers=_spoilers(command, memory, services),
                earlier=state["messages"][:-1],
                progress=Progress(steps=[], found={}, deadline=0),
                text="",
                is_withheld=False,
                notices=[],
                tokens={},
            )
            done = _unsaved.invoke(asking, context=services)
            said.append(done["text"])
            withheld += [replace(command, may_spoil=True)] * done["is_withheld"]
            usage.notices += done["notices"]
            usage.tokens = add_tokens(usage.tokens, done["tokens"])
        elif isinstance(command, Compare):
            said.append(_compared(command, memory, services, usage))
        elif isinstance(command, Why):
            listed = [each for each in memory["candidates"] if each["film_id"] in command.films]
            said.append(finding.reasons(listed, is_found=not memory["recommending"]))
    is_open = memory["phase"] == "refinement" and not (withheld or state["draft"].get("next"))
    is_listed = any(each["film_id"] == memory["focus"] for each in memory["candidates"])
    closing = finding.IS_THAT_IT * (
        is_open and is_listed and len(only(Ask, state["commands"])) == 1
    )
    draft = drafted(state, *finding.sources_last(said), closing)
    if withheld and not draft.get("next"):
        draft["offer"] = stored(*withheld)
    return {**spent(usage), "draft": draft}


def _spoilers(ask: Ask, memory: Memory, services: Services) -> Spoilers:
    if memory["no_spoilers"] and not ask.may_spoil:
        return "refused"
    is_allowed = services.settings.conversation.spoilers or memory["spoilers"]
    return "allowed" if is_allowed or ask.may_spoil or ask.topic == "ending" else "unasked"


def _compared(asked: Compare, memory: Memory, services: Services, usage: Usage) -> str:
    spoilers: Spoilers = "refused" if memory["no_spoilers"] else "unasked"
    inquiries = [
        Inquiry(asked.question, film, services, spoilers=spoilers, notices=usage.notices)
        for film in map(services.film, asked.films)
    ]
    if asked.subject:
        return str(comparing.which_has(inquiries, asked.subject))
    return str(comparing.side_by_side(inquiries))


def agent(state: Asking, runtime: Runtime[Any]) -> Update:
    """Call for tools, or give the answer."""
    usage, inquiry = Usage(), _inquiry(state, runtime.context)
    is_refused = inquiry.topic == "ending" and inquiry.spoilers == "refused"
    if not is_refused and (stage := runtime.context.stage("qa", usage)):
        from moviefinder.answers.agent import think

        thought = think(stage, inquiry, state["progress"], state["earlier"])
        told = Update(notices=usage.notices + inquiry.notices, tokens=usage.tokens)
        if not isinstance(thought, str):
            return {**told, "progress": thought}
        if thought:
            return {**told, "text": thought}
    found = answer_directly(inquiry)
    notices = usage.notices + inquiry.notices
    return Update(
        text=str(found), is_withheld=found.is_withheld, notices=notices, tokens=usage.tokens
    )


def tools(state: Asking, runtime: Runtime[Any]) -> Update:
    """Run the tools that the agent called for."""
    from moviefinder.answers.agent import act

    inquiry = _inquiry(state, runtime.context)
    return Update(progress=act(inquiry, state["progress"]), notices=inquiry.notices)


def after_agent(state: Asking) -> Literal["tools", "__end__"]:
    return "__end__" if state["text"] else "tools"


def _inquiry(state: Asking, services: Services) -> Inquiry:
    [ask] = only(Ask, [state["ask"]])
    film = services.film(ask.film) if ask.film else Film("", "")  # A question about a person.
    return Inquiry(
        ask.question, film, services, ask.topic, ask.subject, state["spoilers"], services.tools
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
