"""Let language models prepare the search: one plans it while another guesses titles."""

from typing import TYPE_CHECKING, Any

from moviefinder.catalog.film import Film
from moviefinder.llm.endpoints import StageName
from moviefinder.llm.ledger import accounting
from moviefinder.search.engine import Query
from moviefinder.services import Services
from moviefinder.state import State

if TYPE_CHECKING:
    from moviefinder.llm.opinion import Opinion
    from moviefinder.llm.stage import Stage

_STAGES: tuple[StageName, ...] = ("planner", "recall", "reranker", "synthesiser")
_EXAM_POOL = 100
_LONGEST_TITLE = 200


def plan(state: State, services: Services) -> State:
    """It finds the last turn's plan in the state, and keeps what still holds."""
    models, clues, earlier = services.models, state["clues"], state["plan"]
    if not any(map(models.stage, _STAGES)):
        return State(plan={})
    if state["intent"]["kind"] == "spoilers":  # The same films, in the same order.
        return State(plan=earlier)
    from moviefinder.llm.planner import plan_search
    from moviefinder.llm.threads import in_background

    known = earlier.get("translations", {})
    made: dict[str, Any] = {"translations": {clue: known[clue] for clue in clues if clue in known}}
    if len(clues) == 1 and len(clues[0]) <= _LONGEST_TITLE and services.matcher.knows(clues[0]):
        return State(plan={"is_title": True})
    with accounting(state["tokens"], state["notices"]) as ledger:
        recaller, planner = models.stage("recall"), models.stage("planner")
        guessing = recaller and in_background(lambda: _recall(recaller, state, services))
        if earlier.get("call") and not state["intent"].get("clue"):
            made["call"] = earlier["call"]
        elif planner:
            made["call"], made["translations"] = plan_search(planner, clues, made["translations"])
        if guessing:
            made["recalled"] = guessing.result()
    return State(plan=made, tokens=ledger.tokens, notices=ledger.notices)


def _recall(stage: "Stage", state: State, services: Services) -> "Opinion":
    from moviefinder.llm.opinion import opinion_of
    from moviefinder.llm.recall import recall

    engine = services.engine
    # The far end of the search: films that change with the clues, and are not the answer.
    rows = engine.search(Query("\n".join(state["clues"]))).rows[-_EXAM_POOL:]
    pool = [engine.index.catalog.at(row) for row in rows]
    rejected = filter(None, map(engine.index.catalog.get, state["rejected"]))
    guesses, trust = recall(stage, state["clues"], [film.label for film in rejected], pool)
    gone = {*state["rejected"], *state["passed"]}
    films = [_resolve(guess.title, guess.year, services, trust > 0) for guess in guesses]
    picks = [
        (film.film_id, guess.chance)
        for film, guess in zip(films, guesses, strict=True)
        if film and film.film_id not in gone
    ]
    return opinion_of(picks, trust)


def _resolve(title: str, year: int | None, services: Services, is_trusted: bool) -> Film | None:
    """Only a trusted model's guesses are worth a fuzzy match, or a request to TMDB."""
    matcher = services.matcher
    match = matcher.exact(title, year)
    if match and match.film:
        return match.film
    if not is_trusted:
        return None
    if film := services.metadata.find_film(title, year):
        own = matcher.exact(film.url or "")
        return (own and own.film) or film
    return matcher.match(title, year).film
