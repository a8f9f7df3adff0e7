"""What is asked of the recommender, and what it answers. Both are plain JSON."""

from typing import Literal

from typing_extensions import TypedDict

from moviefinder.recommend.blend import Aim
from moviefinder.recommend.wishes import Wishes
from moviefinder.search.candidates import Candidate

MAX_LIMIT = 100
Basis = Literal["similar", "for_me", "trending", "popular"]


class Request(TypedDict):
    aim: Aim
    like: list[str]
    """The ids of the films that `similar` starts from."""
    wishes: Wishes
    passed: list[str]
    """The ids of films to leave out, besides those that the user has marked."""
    limit: int


class Answer(TypedDict):
    candidates: list[Candidate]
    basis: Basis
    """What the list rests on, after any fallback."""
    honoured: Wishes
    """The wishes that every film of the list meets."""
    notices: list[str]
    degraded: list[str]
    """The sources that were wanted and had nothing to give."""
