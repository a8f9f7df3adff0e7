"""Rank the catalogue for all that has been said, and choose what to ask next."""

from moviefinder.llm.usage import Usage
from moviefinder.replies import finding
from moviefinder.search.candidates import best_films, explained
from moviefinder.search.engine import Query
from moviefinder.search.questions import choose_questions
from moviefinder.services import Services
from moviefinder.state import State, View, drafted, spent


def search(state: State, services: Services) -> State:
    engine, limits, usage = services.engine, services.settings.conversation, Usage()
    threshold, text = services.confidence_threshold, "\n".join(state["clues"])
    title = state["intent"].get("title")
    named = services.judged_matcher(usage).match(title).film if title else None
    query = Query(
        text,
        rejected=state["rejected"] + state["passed"],
        answers=state["answers"],
        named=[named.film_id] if named else services.misspelt_title(text, usage),
    )
    update = State()
    if state["plan"]:
        from moviefinder.llm.second_opinion import second_opinion

        reranker = services.stage("reranker", usage)
        ranking, outside, update["plan"] = second_opinion(
            engine, query, state["clues"], state["plan"], reranker, services.find_film
        )
    else:
        ranking, outside = engine.search(query), []
    starter = services.starter_notices()
    update |= spent(usage, *ranking.notices, *starter)
    if not ranking.is_description and not state["cycles"] and not state["tried"] and threshold:
        view = View(phase="discovery", candidates=[], questions=[])
        return {
            **update,
            "clues": [],
            "draft": drafted(state, finding.NOT_A_DESCRIPTION, view=view),
        }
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
        services.settings.advanced.questions,
    )
    candidates = list(explained(engine, ranking, shown, limits.spoilers or state["spoilers"]))
    draft = drafted(
        state, view=View(phase="refinement", candidates=candidates, questions=questions)
    )
    # Every reply's notices name the starter, but its text need not say so each time.
    unspoken = starter if state["cycles"] and candidates else []
    return {**update, "draft": {**draft, "listing": "found", "unspoken": unspoken}}
