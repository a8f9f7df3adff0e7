"""Rank the catalogue for all that has been said, and choose what to ask next."""

from moviefinder.llm.usage import Usage
from moviefinder.replies import finding
from moviefinder.search.candidates import Candidate, best_films, explained, label_of
from moviefinder.search.engine import Query
from moviefinder.search.questions import choose_questions
from moviefinder.services import Services
from moviefinder.settings.advanced import QuestionTuning
from moviefinder.state import Draft, State, drafted, memory_of, spent
from moviefinder.understanding.commands import Chat, Name, only
from moviefinder.understanding.memory import Memory

_MAX_TRIED = 100  # Bounds the stored state.


def search(state: State, services: Services) -> State:
    engine, limits, usage = services.engine, services.settings.conversation, Usage()
    memory, tuning = memory_of(state), services.settings.advanced.questions
    threshold, text = services.confidence_threshold, "\n".join(memory["clues"])
    named = [each.film for each in only(Name, state["commands"])]
    query = Query(
        text,
        rejected=memory["rejected"] + memory["passed"],
        answers=memory["answers"],
        named=named or services.misspelt_title(text, usage),
        denied=memory["denied"],
    )
    update = State()
    if state["plan"]:
        from moviefinder.llm.second_opinion import second_opinion

        reranker = services.stage("reranker", usage)
        ranking, outside, update["plan"] = second_opinion(
            engine, query, memory["clues"], state["plan"], reranker, services.find_film
        )
    else:
        ranking, outside = engine.search(query), []
    starter = services.starter_notices()
    update |= spent(usage, *ranking.notices, *starter)
    if not ranking.is_description and not memory["tried"] and memory["cycles"] <= 1 and threshold:
        # Nothing was found, so nothing is lost: all stays as it was before the message.
        is_told = bool(only(Chat, state["commands"]))
        said = [*state["draft"].get("paragraphs", [])] if is_told else []
        said.append(finding.INVITATION if is_told else finding.NOT_A_DESCRIPTION)
        return {**update, "draft": Draft(paragraphs=said)}
    films = best_films(engine, ranking, limits.candidates_per_turn, threshold)
    likely = [each for each in outside if each[1] >= threshold and ranking.is_description]
    shown = sorted(films + likely, key=lambda each: -each[1])[: limits.candidates_per_turn]
    films = [each for each in films if each in shown]
    spoilers = (limits.spoilers or memory["spoilers"]) and not memory["no_spoilers"]
    candidates = list(explained(engine, ranking, shown, spoilers))
    is_certain = bool(shown) and shown[0][1] >= tuning.certain
    # A question is only needed if none of the films on show is the one.
    questions = choose_questions(
        engine.index.ranker,
        ranking.reading,
        ranking.rows[len(films) :],
        ranking.confidences[len(films) :],
        memory["asked"],
        memory["answers"],
        0 if is_certain else limits.questions_per_turn,
        tuning,
    )
    lead = _lead(candidates, tuning)
    # One round over is for the last clue. Beyond it, only a new likely film keeps the search alive.
    is_spent = memory["cycles"] > services.max_cycles + 1 and lead in (None, state["focus"])
    changes = Memory(
        phase="ended" if is_spent else "refinement",
        candidates=candidates,
        questions=questions,
        focus=lead,
        tried=[*dict.fromkeys([*memory["tried"], *map(label_of, candidates)])][-_MAX_TRIED:],
    )
    # Every reply's notices name the starter, but its text need not say so each time.
    unspoken = starter if memory["tried"] and candidates else []
    draft = drafted(state, changes=changes)
    return {**update, "draft": {**draft, "listing": "found", "unspoken": unspoken}}


def _lead(candidates: list[Candidate], tuning: QuestionTuning) -> str | None:
    """The film that stands out enough to be asked about alone."""
    if len(candidates) < 2:
        return candidates[0]["film_id"] if candidates else None
    first, second = (each["confidence"] for each in candidates[:2])
    stands_out = first >= max(tuning.lead, tuning.lead_over_next * second)
    return candidates[0]["film_id"] if stands_out else None
