"""End a search whose rounds are spent."""

from moviefinder.replies import finding
from moviefinder.services import Services
from moviefinder.state import State, drafted, memory_of
from moviefinder.understanding.memory import Memory


def give_up(state: State, services: Services) -> State:
    memory, ended = memory_of(state), Memory(phase="ended", questions=[], focus=None)
    text = finding.giving_up(memory["clues"], memory["tried"], memory["cycles"])
    if "listing" in state["draft"]:  # What the last clue found stays on show.
        return State(draft={**drafted(state, changes=ended), "closing": text})
    draft = drafted(state, text, changes={**ended, "candidates": []})
    return State(draft=draft, notices=services.starter_notices())
