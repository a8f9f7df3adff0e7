"""End a search whose rounds are spent."""

from moviefinder.replies import finding
from moviefinder.services import Services
from moviefinder.state import State, View, drafted


def give_up(state: State, services: Services) -> State:
    text = finding.giving_up(state["clues"], state["tried"], state["cycles"])
    view = View(phase="ended", candidates=[], questions=[])
    return State(draft=drafted(state, text, view=view), notices=services.starter_notices())
