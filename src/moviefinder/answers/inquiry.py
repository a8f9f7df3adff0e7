"""One question about one film, with what can be used to answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol

from langchain_core.messages import AIMessage, ToolMessage
from typing_extensions import TypedDict

from moviefinder.catalog.film import Film
from moviefinder.metadata.facts import Facts
from moviefinder.metadata.service import Metadata
from moviefinder.recommend.recommender import Recommender
from moviefinder.search.engine import Engine
from moviefinder.settings import Settings
from moviefinder.settings.advanced import AnswerTuning
from moviefinder.titles.matcher import TitleMatcher

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

Spoilers = Literal["allowed", "unasked", "refused"]


class Step(TypedDict):
    call: AIMessage
    results: list[ToolMessage]


class Progress(TypedDict):
    """The agent's work so far. Its messages are nested, which keeps them out of chat streams."""

    steps: list[Step]
    found: dict[str, str]
    """Each text that the tools have returned, with the line that credits it."""
    deadline: float


class Sources(Protocol):
    @property
    def settings(self) -> Settings: ...
    @property
    def engine(self) -> Engine: ...
    @property
    def metadata(self) -> Metadata: ...
    @property
    def matcher(self) -> TitleMatcher: ...
    @property
    def recommender(self) -> Recommender: ...


@dataclass(frozen=True)
class Finding:
    """What a tool found, in words fit for the user."""

    text: str
    source: str = ""
    """Empty for an admission."""
    is_withheld: bool = False
    """The answer would give the ending away, and `text` offers it."""

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [self.text, self.source]))


@dataclass
class Inquiry:
    question: str
    film: Film
    sources: Sources
    topic: str = "plot"
    subject: str = ""
    spoilers: Spoilers = "unasked"
    own_tools: "Sequence[BaseTool]" = ()
    notices: list[str] = field(default_factory=list)

    @property
    def tuning(self) -> AnswerTuning:
        return self.sources.settings.advanced.answers

    @cached_property
    def facts(self) -> Facts:
        """Fetched only if needed, as it may ask an outside service."""
        [known], problems = self.sources.metadata.facts([self.film])
        self.notices += problems
        return known

    @property
    def facts_source(self) -> str:
        return " ".join(self.facts["credits"]) or f"Source: the catalogue.{self._see}"

    def text_source(self, is_lead: bool = False) -> str:
        if self.film.plot_source == "model-written" and not is_lead:
            return f"Source: a model-written synopsis, which may be wrong.{self._see}"
        if self.film.plot_source == "user":
            return "Source: the plot that you added."
        return f"Source: {self.film.url or 'the catalogue'}"

    def admission(self, what: str = "", advice: str = "") -> Finding:
        said = f"My sources don't say{f' {what}' * bool(what)}."
        return Finding(f"{said} {advice}" if advice else said + self._see)

    @property
    def _see(self) -> str:
        return f" See {self.film.url}" if self.film.url else ""
