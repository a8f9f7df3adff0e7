"""End a search whose cycles are spent."""

from moviefinder.dialogue import wording
from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State


def give_up(state: State, services: Services) -> State:
    text = wording.giving_up(state["clues"], state["tried"], state["cycles"])
    return {
        **say(text, state["notices"] + services.starter_notices()),
        "phase": "ended",
        "candidates": [],
        "questions": [],
    }
