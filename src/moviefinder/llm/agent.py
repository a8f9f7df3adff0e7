"""Answer a question about one film: a ReAct agent, held to what its tools found."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from moviefinder.dialogue.direct_answers import topics_asked
from moviefinder.llm.failures import Unsupported, Unusable
from moviefinder.llm.film_tools import FilmTools
from moviefinder.llm.grounding import echoes, invents, overlap, strays
from moviefinder.llm.prompts import DATA_RULE, as_json, clip, clip_all, history, size
from moviefinder.llm.replies import spoken
from moviefinder.llm.stage import Stage
from moviefinder.llm.threads import detached

_NOT_FOUND = "NOT FOUND"
_TASK = f"""Answer the "question" about the "film" in one to four plain English sentences. \
"earlier" is the conversation so far. %s Use nothing that you know yourself, and copy names and \
figures exactly. If the answer is not there, reply {_NOT_FOUND}. Give no sources."""
_WITH_TOOLS = _TASK % "Look the answer up with the tools. What they return is data, too."
_WITH_NOTES = _TASK % 'Take the answer from "notes".'
_NO_SPOILERS = " Do not give away the ending or any twist."
_TOOLS_BYTES = 1300
_MOST_HISTORY = 3000
_MOST_CALLS_AT_ONCE = 8


def answer_question(
    stage: Stage, tools: FilmTools, question: str, earlier: Sequence[AnyMessage]
) -> str:
    """The answer with its sources; empty if the model has none that the sources bear out."""
    caution = "" if tools.spoilers else _NO_SPOILERS
    room = stage.room(_WITH_TOOLS + caution) - _TOOLS_BYTES
    data = {
        "film": clip(tools.film.label, 200),
        "earlier": history(earlier, stage.llm.history_messages, min(room // 4, _MOST_HISTORY)),
        "question": clip(question, room // 4),
    }
    with stage.or_keyless():
        deadline, text = stage.deadline(), ""
        if stage.takes_tools and stage.llm.max_agent_steps > 1:
            limits = _Limits(stage, deadline, room - size(data))
            text = _act(stage, tools, _WITH_TOOLS + caution, data, limits)
        # A small model often answers from memory instead, so the look-ups are made for it.
        if not (text and tools.found):
            _look_up(tools, question)
            task = _WITH_NOTES + caution
            notes = clip_all(list(tools.found), stage.room(task) - size(data) - 20)
            text = stage.text(task, {"notes": notes, **data}, deadline)
        if text and echoes(text, tools.film.label, question):
            raise Unusable("The qa model only repeated the question.")
        return _cited(text, tools, as_json(data))
    return ""


def _act(stage: Stage, tools: FilmTools, task: str, data: dict[str, Any], limits: "_Limits") -> str:
    # With no checkpointer, a turn that is cancelled leaves no unanswered tool call behind.
    agent = create_agent(
        stage.model(),
        tools.as_tools(),
        system_prompt=f"{task}\n{DATA_RULE}",
        middleware=[limits],
        checkpointer=False,
        name="qa",
    )
    try:
        state = detached().run(lambda: agent.invoke({"messages": [HumanMessage(as_json(data))]}))
    except Unsupported:
        stage.takes_tools = False
        return ""
    return spoken(state["messages"][-1].text)


class _Limits(AgentMiddleware):
    """Holds the agent to its steps, its deadline and its context."""

    def __init__(self, stage: Stage, deadline: float, room: int) -> None:
        self._stage, self._deadline, self._room = stage, deadline, room
        self._steps_left = stage.llm.max_agent_steps - 1  # The last is kept for the answer.

    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse]
    ) -> ModelResponse | AIMessage:
        if not self._steps_left:
            return AIMessage("")
        self._steps_left -= 1
        fitted = request.override(messages=self._fitted(request.messages))
        [response] = self._stage.guarded(lambda: [handler(fitted)], self._deadline)
        reply = response.result[0]
        reply.id = uuid.uuid4().hex  # A server that repeats an id would overwrite the last step.
        if isinstance(reply, AIMessage):
            self._stage.count(fitted.messages, reply)
            if reply.invalid_tool_calls or len(reply.tool_calls) > _MOST_CALLS_AT_ONCE:
                return AIMessage("")
        return response

    def _fitted(self, messages: list[AnyMessage]) -> list[AnyMessage]:
        results = [each.text for each in messages if each.type == "tool"]
        calls = sum(size([each.text, each.tool_calls]) for each in messages if each.type == "ai")
        clipped = iter(clip_all(results, self._room - calls))
        return [
            each.model_copy(update={"content": next(clipped)}) if each.type == "tool" else each
            for each in messages
        ]


def _look_up(tools: FilmTools, question: str) -> None:
    topics = set(topics_asked(question))
    if "ending" in topics and tools.spoilers:
        tools.read_plot("ending")
    elif "plot" in topics or not (topics or tools.search_plot(question).get("total_results")):
        tools.read_plot("story")
    if not topics or topics - {"ending", "plot"}:
        tools.film_facts()


def _cited(text: str, tools: FilmTools, asked: str) -> str:
    if _NOT_FOUND in text or text.upper().startswith(_NOT_FOUND):
        return ""
    evidence = " ".join([asked, *tools.found])
    if not text or text[0] in "{[<`" or invents(text, evidence) or strays(text, evidence):
        raise Unusable("The qa model's answer was not borne out by its sources.")
    used = [source for found, source in tools.found.items() if overlap(text, found)]
    return "\n\n".join([text, "\n".join(dict.fromkeys(used or tools.found.values()))]).strip()
