"""Tell of the film that the user settled on."""

from moviefinder.replies import finding
from moviefinder.search.candidates import Candidate, label_of
from moviefinder.services import Services
from moviefinder.state import State, drafted, memory_of
from moviefinder.understanding.commands import Ask, only


def confirm(state: State, services: Services) -> State:
    if not (chosen := memory_of(state)["confirmed"]):
        return {}
    notices: list[str] = []
    if chosen not in state["candidates"]:  # It was named, and so never enriched.
        [facts], notices = services.metadata.facts([services.film_of(chosen)])
        chosen = Candidate({**chosen, "facts": facts})
    if only(Ask, state["commands"]) or state["draft"].get("next"):
        said = [f"{label_of(chosen)} it is."]
    else:
        said = [finding.confirmation(chosen), finding.HELP["qa"]]
    update = State(draft=drafted(state, *said, changes={"confirmed": chosen}))
    return {**update, "notices": notices} if notices else update
