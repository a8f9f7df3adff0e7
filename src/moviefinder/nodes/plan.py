"""Let a language model prepare the search."""

from moviefinder.services import Services
from moviefinder.state import State


def plan(state: State, services: Services) -> State:
    return State(plan={})
