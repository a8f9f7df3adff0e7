"""Rank the catalogue for all that has been said, and choose what to ask next."""

from moviefinder.candidates import best_films, explained
from moviefinder.llm.ledger import accounting
from moviefinder.search.engine import Query
from moviefinder.search.questions import choose_questions
from moviefinder.services import Services
from moviefinder.state import State


def search(state: State, services: Services) -> State:
    with accounting(state["tokens"], state["notices"]) as ledger:
        update = _search(state, services)
    return {**update, "tokens": ledger.tokens, "notices": ledger.notices + update["notices"]}


def _search(state: State, services: Services) -> State:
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
    if plan := state["plan"]:
        from moviefinder.nodes.second_opinion import second_opinion

        ranking, outside, plan = second_opinion(state, services, engine, query)
    else:
        ranking, outside = engine.search(query), []
    notices = list(ranking.notices)
    if not ranking.is_description and not state["cycles"] and not state["tried"] and threshold:
        return State(phase="discovery", clues=[], candidates=[], questions=[], notices=notices)
    films = best_films(engine, ranking, limits.candidates_per_turn, threshold)
    likely = [each for each in outside if each[1] >= threshold and ranking.is_description]
    shown = sorted(films + likely, key=lambda each: -each[1])[: limits.candidates_per_turn]
    films = [each for each in films if each in shown]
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
    candidates = explained(engine, ranking, shown, limits.spoilers or state["spoilers"])
    return State(candidates=list(candidates), questions=questions, notices=notices, plan=plan)
