"""Count the search's rounds, and see whether it has one left."""

from moviefinder.services import Services
from moviefinder.state import State, drafted, memory_of


def refine(state: State, services: Services) -> State:
    """Something new is searched even when the rounds are spent."""
    cycles, effort = memory_of(state)["cycles"], state["draft"].get("effort", "round")
    if effort == "free":
        return {}
    if effort == "round" and cycles >= services.max_cycles:
        return State(draft=drafted(state, changes={"phase": "ended"}))
    return State(draft=drafted(state, changes={"cycles": cycles + 1, "singles": 0}))
