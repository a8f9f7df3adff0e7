"""Add live facts to the candidates. It never drops one or changes a confidence."""

from moviefinder.candidates import Candidate
from moviefinder.catalog.film import Film
from moviefinder.services import Services
from moviefinder.state import State


def enrich(state: State, services: Services) -> State:
    films = [
        services.find_film(each["film_id"]) or Film(each["film_id"], each["title"], each["year"])
        for each in state["candidates"]
    ]
    facts, notices = services.metadata.facts(films)
    candidates: list[Candidate] = [
        {**candidate, "facts": known}
        for candidate, known in zip(state["candidates"], facts, strict=True)
    ]
    return State(candidates=candidates, notices=state["notices"] + notices)
