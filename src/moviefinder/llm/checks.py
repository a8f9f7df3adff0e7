"""Try what each stage's model can do, for `doctor`."""

from typing import TYPE_CHECKING

from moviefinder.errors import ServiceError
from moviefinder.infra.model_endpoints import StageName
from moviefinder.language.text import join_words
from moviefinder.llm import shapes
from moviefinder.llm.failures import Unsupported, Unusable
from moviefinder.settings.sections import LlmSettings

if TYPE_CHECKING:
    from moviefinder.llm.stage import Stage

_PLAIN, _STRUCTURED, _TOOLS = "plain replies", "structured output", "tool calls"
_TOOL = {
    "name": "look_up_film",
    "description": "Look up facts about a film.",
    "parameters": shapes.record(title=shapes.text(100)),
}


class Checks:
    """Stages that share a model share its trial."""

    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._tried: dict[object, dict[str, bool]] = {}

    def run(self, name: StageName, stage: "Stage | None") -> str:
        own = getattr(self._settings, name)
        if stage is None:
            return "none configured; this stage works without one" if own.enabled else "off"
        options = (own.api_version, own.temperature, own.reasoning_effort)
        key = (stage.label, id(stage.outage), options)
        if key not in self._tried:
            self._tried[key] = {ability: _can(ability, stage) for ability in _TRIALS}
        able = self._tried[key]
        has = [ability for ability in able if able[ability]]
        lacks = [ability for ability in able if not able[ability]]
        parts = [join_words(has), f"lacks {join_words(lacks)}" if lacks else ""]
        line = f"{stage.label}: {'; '.join(filter(None, parts))}"
        if (_PLAIN if name in ("synthesiser", "qa") else _STRUCTURED) in lacks:
            raise ServiceError(f"{line}. Give llm.{name} another model, or switch it off.")
        if name == "qa" and _TOOLS in lacks:
            return f"{line}, so the look-ups are made for it"
        return line


def _can(ability: str, stage: "Stage") -> bool:
    try:
        return _TRIALS[ability](stage)
    except (Unsupported, Unusable):
        return False


def _replies(stage: "Stage") -> bool:
    return bool(stage.text("Greet the person in three words.", {"name": "Ada"}))


def _fills_in(stage: "Stage") -> bool:
    task = 'Reply with JSON only: {"title": the title of the film}.'
    reply = stage.json(task, {"film": "Jaws (1975)"}, shapes.record(title=shapes.text(40)))
    return isinstance(reply["title"], str)


def _calls_tools(stage: "Stage") -> bool:
    model, request = stage.model(), "Use the tool to look up the film Jaws."
    [reply] = stage.guarded(lambda: [model.bind_tools([_TOOL]).invoke(request)], stage.deadline())
    return any(call["name"] == _TOOL["name"] for call in reply.tool_calls)


_TRIALS = {_PLAIN: _replies, _STRUCTURED: _fills_in, _TOOLS: _calls_tools}
