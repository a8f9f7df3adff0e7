"""Close a list of recommendations, and keep it from repeating the last one's notices."""

from moviefinder.replies import finding, watching
from moviefinder.services import Services
from moviefinder.state import State, drafted, memory_of


def offer(state: State, services: Services) -> State:
    recommending = memory_of(state)["recommending"]
    draft = drafted(state, changes={"recommending": {**recommending, "told": state["notices"]}})
    closing = finding.paragraphs(watching.NEXT_STEPS, draft.get("closing", ""))
    return State(draft={**draft, "closing": closing, "unspoken": recommending.get("told", [])})
