"""What a message asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Required

from typing_extensions import TypedDict

from moviefinder.catalog.film import Film
from moviefinder.search.questions import Answer, Question

Phase = Literal["discovery", "refinement", "qa", "recommendation", "ended"]
Kind = Literal[
    "describe",
    "clue",
    "reject",
    "more",
    "spoilers",
    "pick",
    "ask",
    "correct",
    "new_search",
    "recommend",
    "preference",
    "greeting",
    "unclear",
    "invalid",
    "refill",
]


class Intent(TypedDict, total=False):
    kind: Required[Kind]
    text: str
    """The whole message, cleaned."""
    clue: str
    """The part of it that describes the film."""
    title: str
    """The part of it that may be the film's title."""
    answers: list[Answer]
    rejected: list[int]
    """Places in the list on show, from 0, as is `pick`."""
    pick: int
    """The film picked, or asked about."""
    question: str
    problem: str
    """What to tell the user of an invalid or unclear message."""
    tastes_version: int
    """Present if the message is about the user's tastes."""
    guessed: bool
    """Whether no rule applied, so that the kind is merely the likeliest in this phase."""


@dataclass(frozen=True)
class Scene:
    """What the user is looking at."""

    phase: Phase = "discovery"
    shown: Sequence[Film] = ()
    questions: Sequence[Question] = ()
    confirmed: Film | None = None
    follows_pick: bool = False
    """Whether the last message confirmed the film, which "undo" then takes back."""
