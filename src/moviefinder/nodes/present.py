"""Word the candidates, and count the cycle."""

from moviefinder.candidates import label_of
from moviefinder.dialogue import wording
from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State

_MAX_TRIED = 100


def present(state: State, services: Services) -> State:
    candidates, starter = state["candidates"], services.starter_notices()
    if not state["clues"]:
        return say(wording.NOT_A_DESCRIPTION, state["notices"] + starter)
    text = wording.paragraphs(
        wording.lead_in(candidates) if candidates else wording.NOTHING_LIKELY,
        wording.film_list(candidates),
        wording.follow_up(candidates, state["questions"]),
        wording.credits_of(candidates),
    )
    # Every reply's notices name the starter, but its text need not say so each time.
    reply = say(text, state["notices"] + starter * (not state["cycles"] or not candidates))
    return {
        **reply,
        "notices": list(dict.fromkeys(state["notices"] + starter)),
        "phase": "refinement",
        "cycles": state["cycles"] + 1,
        "tried": list(dict.fromkeys([*state["tried"], *map(label_of, candidates)]))[-_MAX_TRIED:],
    }
