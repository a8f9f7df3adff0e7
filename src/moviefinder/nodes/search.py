"""Rank the catalogue for all that has been said, and choose what to ask next."""

from moviefinder.candidates import best_films, explained
from moviefinder.search.engine import Query
from moviefinder.search.questions import choose_questions
from moviefinder.services import Services
from moviefinder.state import State


def search(state: State, services: Services) -> State:
    settings, engine = services.settings, services.engine
    limits, threshold = settings.conversation, settings.search.confidence_threshold
    text = "\n".join(state["clues"])
    title = state["intent"].get("title")
    named = services.matcher.match(title).film if title else None
    query = Query(
        text,
        rejected=state["rejected"] + state["passed"],
        answers=state["answers"],
        named=[named.film_id] if named else services.misspelt_title(text),
    )
    ranking = engine.search(query)
    notices = [*state["notices"], *ranking.notices]
    if not ranking.is_description and not state["cycles"] and not state["tried"] and threshold:
        return State(phase="discovery", clues=[], candidates=[], questions=[], notices=notices)
    films = best_films(engine, ranking, limits.candidates_per_turn, threshold)
    # A question is only needed if none of the films on show is the one.
    questions = choose_questions(
        engine.index.ranker,
        ranking.reading,
        ranking.rows[len(films) :],
        ranking.confidences[len(films) :],
        state["asked"],
        state["answers"],
        limits.questions_per_turn,
    )
    candidates = explained(engine, ranking, films, limits.spoilers or state["spoilers"])
    return State(candidates=list(candidates), questions=questions, notices=notices)
