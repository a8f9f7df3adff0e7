"""One question about one film, with what can be used to answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from langchain_core.messages import AIMessage, ToolMessage
from typing_extensions import TypedDict

from moviefinder.catalog.film import Film
from moviefinder.metadata.facts import Facts
from moviefinder.metadata.service import Metadata
from moviefinder.search.retrieval import Retriever
from moviefinder.settings import Settings

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool


class Step(TypedDict):
    call: AIMessage
    results: list[ToolMessage]


class Progress(TypedDict):
    """The agent's work so far. Its messages are nested, which keeps them out of chat streams."""

    steps: list[Step]
    found: dict[str, str]
    """Each text that the tools have returned, with the line that credits it."""
    deadline: float


@dataclass
class Inquiry:
    question: str
    film: Film
    spoilers: bool
    metadata: Metadata
    retriever: Retriever
    settings: Settings
    own_tools: "Sequence[BaseTool]" = ()
    notices: list[str] = field(default_factory=list)

    @cached_property
    def facts(self) -> Facts:
        """Fetched only if needed, as it may ask an outside service."""
        [known], problems = self.metadata.facts([self.film])
        self.notices += problems
        return known
