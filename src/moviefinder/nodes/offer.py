"""Word a list of recommendations."""

from moviefinder.replies import finding, watching
from moviefinder.services import Services
from moviefinder.state import State, View, drafted, view_of


def offer(state: State, services: Services) -> State:
    view = view_of(state)
    candidates, recommending = view["candidates"], view["recommending"]
    draft = drafted(
        state,
        finding.film_list(candidates, confidences=False),
        watching.NEXT_STEPS,
        state["draft"].get("closing", ""),
        finding.credits_of(candidates),
        view=View(recommending={**recommending, "told": state["notices"]}),
    )
    return State(draft={**draft, "unspoken": recommending.get("told", [])})
