"""What the user is looking at, and what the reader may look up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from moviefinder.catalog.film import Film
from moviefinder.recommend.recommender import Recommender
from moviefinder.recommend.request import Request
from moviefinder.recommend.wishes import Sense
from moviefinder.search.engine import Engine
from moviefinder.search.questions import Question
from moviefinder.titles.matcher import TitleMatcher
from moviefinder.understanding.commands import Command
from moviefinder.understanding.memory import Phase


@dataclass(frozen=True)
class Scene:
    phase: Phase = "discovery"
    shown: Sequence[Film] = ()
    focus: Film | None = None
    """While searching, the film of which the last reply asked "Is that it?"."""
    confirmed: Film | None = None
    questions: Sequence[Question] = ()
    rejected: Sequence[Film] = ()
    clues: Sequence[str] = ()
    denied: Sequence[str] = ()
    request: Request | None = None
    offer: list[Command] = field(default_factory=list)
    """What a bare yes does, if the last reply proposed something."""

    @property
    def is_searching(self) -> bool:
        return self.phase in ("refinement", "ended")


class Lookups(Protocol):
    @property
    def engine(self) -> Engine: ...
    @property
    def matcher(self) -> TitleMatcher: ...
    @property
    def recommender(self) -> Recommender: ...
    def senses_in(self, text: str) -> Sequence[Sense]: ...
