"""Add live facts to a new list. It never drops a film or changes a confidence."""

from moviefinder.search.candidates import Candidate
from moviefinder.services import Services
from moviefinder.state import State, drafted, memory_of


def enrich(state: State, services: Services) -> State:
    if "listing" not in state["draft"]:
        return {}
    listed = memory_of(state)["candidates"]
    facts, notices = services.metadata.facts([services.film_of(each) for each in listed])
    candidates: list[Candidate] = [
        {**candidate, "facts": known} for candidate, known in zip(listed, facts, strict=True)
    ]
    update = State(draft=drafted(state, changes={"candidates": candidates}))
    return {**update, "notices": notices} if notices else update
