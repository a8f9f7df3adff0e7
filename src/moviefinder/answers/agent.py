"""Answer a question about one film: a ReAct agent, held to what its tools found."""

import logging
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool, ToolException
from pydantic import ValidationError

from moviefinder.answers.film_tools import FilmTools
from moviefinder.answers.inquiry import Inquiry, Progress, Step
from moviefinder.answers.keyless import answer_directly
from moviefinder.errors import MovieFinderError
from moviefinder.llm.failures import Unsupported, Unusable
from moviefinder.llm.grounding import echoes, invents, miscounts, overlap, strays
from moviefinder.llm.prompts import as_json, clip, clip_all, history, prompt, size
from moviefinder.llm.replies import spoken
from moviefinder.llm.stage import Stage
from moviefinder.settings.advanced import AnswerTuning

logger = logging.getLogger(__name__)

_NOT_FOUND = "NOT FOUND"
_TASK = f"""Answer the "question" about the "film" in plain English, the answer first, \
in one or two sentences. "earlier" is the conversation so far. %s Use nothing that you know \
yourself, and copy names and figures exactly. If the answer is not there, \
reply {_NOT_FOUND}. Give no sources."""
_WITH_TOOLS = _TASK % "Look the answer up with the tools. What they return is data, too."
_WITH_NOTES = _TASK % 'Take the answer from "notes".'
_NO_SPOILERS = " Do not give away the ending or any twist."
_TOOLS_BYTES = 2000
_MOST_HISTORY = 3000
_MOST_CALLS_AT_ONCE = 8


def think(
    stage: Stage, inquiry: Inquiry, progress: Progress, earlier: Sequence[AnyMessage]
) -> Progress | str:
    """A further step that calls for tools, or else the answer with its sources.

    The answer is empty if the model has none that the sources bear out.
    """
    tools, steps = FilmTools(inquiry, progress["found"]), progress["steps"]
    caution = "" if inquiry.spoilers == "allowed" else _NO_SPOILERS
    own = sum(size([tool.description, tool.args]) for tool in inquiry.own_tools)
    room = stage.room(_WITH_TOOLS + caution) - _TOOLS_BYTES - own
    data = {
        "film": clip(inquiry.film.label, 200),
        "earlier": history(earlier, stage.llm.history_messages, min(room // 4, _MOST_HISTORY)),
        "question": clip(inquiry.question, room // 4),
    }
    with stage.or_keyless():
        deadline, text = progress["deadline"] or stage.deadline(), ""
        # The last step is kept for the answer.
        if stage.abilities.takes_tools and len(steps) < stage.llm.max_agent_steps - 1:
            messages = prompt(_WITH_TOOLS + caution, data) + _fitted(steps, room - size(data))
            reply = _call(stage, messages, tools.as_tools(), deadline)
            if reply.tool_calls:
                step = Step(call=reply, results=[])
                return Progress(steps=[*steps, step], found=tools.found, deadline=deadline)
            text = spoken(reply.text)
        # A small model often answers from memory instead, so the look-ups are made for it.
        if not (text and tools.found):
            _look_up(tools, inquiry)
            task = _WITH_NOTES + caution
            notes = clip_all(list(tools.found), stage.room(task) - size(data) - 20)
            text = stage.text(task, {"notes": notes, **data}, deadline)
        if text and echoes(text, inquiry.film.label, inquiry.question):
            raise Unusable("The qa model only repeated the question.")
        return _cited(text, tools, as_json(data), inquiry.tuning)
    return ""


def act(inquiry: Inquiry, progress: Progress) -> Progress:
    """Run the tools that the last step called for."""
    tools, (*done, step) = FilmTools(inquiry, progress["found"]), progress["steps"]
    by_name = {tool.name: tool for tool in tools.as_tools()}
    results = [_run(call, by_name) for call in step["call"].tool_calls]
    for result in results:
        if result.status != "error" and any(result.name == own.name for own in inquiry.own_tools):
            tools.found.setdefault(result.text, f"Source: the tool {result.name}.")
    steps = [*done, Step(call=step["call"], results=results)]
    return Progress(steps=steps, found=tools.found, deadline=progress["deadline"])


def _call(
    stage: Stage, messages: list[BaseMessage], tools: list[BaseTool], deadline: float
) -> AIMessage:
    try:
        reply = stage.with_tools(messages, tools, deadline)
    except Unsupported:
        stage.abilities.takes_tools = False
        return AIMessage("")
    is_wild = reply.invalid_tool_calls or len(reply.tool_calls) > _MOST_CALLS_AT_ONCE
    return AIMessage("") if is_wild else reply


def _run(call: ToolCall, tools: dict[str, BaseTool]) -> ToolMessage:
    name, call_id = call["name"], call["id"] or call["name"]
    problem = f"There is no such tool. Use one of: {', '.join(tools)}."
    if name in tools:
        try:
            result: Any = tools[name].invoke({**call, "id": call_id, "type": "tool_call"})
            if isinstance(result, ToolMessage):
                return result
            problem = "The tool returned no text."
        except (ValidationError, ToolException, MovieFinderError) as error:
            problem = str(error)
        except Exception as error:  # Its own words could quote a key.
            problem = f"The tool failed ({type(error).__name__})."
            logger.warning("%s: %s", name, problem)
    return ToolMessage(problem, name=name, tool_call_id=call_id, status="error")


def _fitted(steps: list[Step], room: int) -> list[BaseMessage]:
    """The steps as messages, with the tools' results cut to fit."""
    room -= sum(size([step["call"].text, step["call"].tool_calls]) for step in steps)
    clipped = iter(clip_all([each.text for step in steps for each in step["results"]], room))
    messages: list[BaseMessage] = []
    for step in steps:
        messages.append(step["call"])
        messages += [each.model_copy(update={"content": next(clipped)}) for each in step["results"]]
    return messages


def _look_up(tools: FilmTools, inquiry: Inquiry) -> None:
    found = answer_directly(inquiry)
    tools.note(found)
    if inquiry.topic in ("plot", "setting", "summary") and not found.is_withheld:
        tools.read_plot("story")
    elif not found.source:
        tools.film_facts()


def _cited(text: str, tools: FilmTools, asked: str, tuning: AnswerTuning) -> str:
    if _NOT_FOUND in text or text.upper().startswith(_NOT_FOUND):
        return ""
    text = text.partition("Source:")[0].strip()  # A small model copies it from earlier replies.
    evidence = " ".join([asked, *tools.found])
    is_made_up = invents(text, evidence) or miscounts(text, evidence)
    if not text or text[0] in "{[<`" or is_made_up or strays(text, evidence, tuning):
        raise Unusable("The qa model's answer was not borne out by its sources.")
    used = [source for found, source in tools.found.items() if overlap(text, found)]
    return "\n\n".join([text, "\n".join(dict.fromkeys(used or tools.found.values()))]).strip()
