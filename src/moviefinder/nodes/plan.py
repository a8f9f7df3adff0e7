"""Let language models prepare the search: one plans it while another guesses titles."""

from typing import TYPE_CHECKING

from moviefinder.catalog.film import Film
from moviefinder.infra.model_endpoints import StageName
from moviefinder.llm.opinion import Opinion, opinion_of
from moviefinder.llm.plan import Plan
from moviefinder.llm.usage import Usage
from moviefinder.nodes.binding import emit
from moviefinder.replies import finding
from moviefinder.search.candidates import best_films
from moviefinder.search.engine import Query, Ranking
from moviefinder.search.guesses import unverified
from moviefinder.services import Services
from moviefinder.state import State, memory_of, spent
from moviefinder.titles.matcher import TitleMatcher
from moviefinder.understanding.commands import Spoilers, loaded
from moviefinder.understanding.memory import Memory

if TYPE_CHECKING:
    from moviefinder.llm.stage import Stage

_STAGES: tuple[StageName, ...] = ("planner", "recall", "reranker", "synthesiser")
_LONGEST_TITLE = 200  # Longer text is not worth looking up.


def plan(state: State, services: Services) -> State:
    """It finds the last turn's plan in the state, and keeps what still holds."""
    memory, earlier, usage = memory_of(state), state["plan"], Usage()
    clues = memory["clues"]
    stages = {name: services.stage(name, usage) for name in _STAGES}
    if not any(stages.values()):
        return {**spent(usage), "plan": {}} if earlier else spent(usage)
    if [*map(type, loaded(state["commands"]))] == [Spoilers]:  # The same films, in the same order.
        return {}
    from moviefinder.llm.planner import plan_search
    from moviefinder.llm.threads import in_background

    if len(clues) == 1 and len(clues[0]) <= _LONGEST_TITLE and services.matcher.knows(clues[0]):
        return State(plan={"is_title": True})
    known = earlier.get("translations", {})
    made = Plan(translations={clue: known[clue] for clue in clues if clue in known})
    recaller, planner = stages["recall"], stages["planner"]
    is_same, guessing = clues == state["clues"], None
    guessed = earlier.get("recalled", Opinion(chances={}, trust=0))
    if is_same and guessed["chances"].keys() - {*memory["rejected"], *memory["passed"]}:
        made["recalled"] = guessed  # Its guesses for these clues are not used up.
    elif recaller:
        keyless = services.engine.search(Query("\n".join(clues), rejected=memory["rejected"]))
        guessing = in_background(lambda: _recall(recaller, keyless, memory, services, usage))
        limits = (services.settings.conversation.candidates_per_turn, services.confidence_threshold)
        if found := [film.label for film, _ in best_films(services.engine, keyless, *limits)]:
            emit({"type": "stage", "stage": "plan", "detail": finding.so_far(found)})
    if earlier.get("call") and is_same:
        made["call"] = earlier["call"]
    elif planner:
        made["call"], made["translations"] = plan_search(
            planner, clues, made["translations"], services.settings.advanced.opinion
        )
    if guessing:
        made["recalled"] = guessing.result()
    return {**spent(usage), "plan": made}


def _recall(
    stage: "Stage", keyless: Ranking, memory: Memory, services: Services, usage: Usage
) -> Opinion:
    from moviefinder.llm.recall import recall

    engine, advanced = services.engine, services.settings.advanced
    # The far end of the search: films that change with the clues, and are not the answer.
    pool = [engine.index.catalog.at(row) for row in keyless.rows[-advanced.quiz.pool :]]
    rejected = filter(None, map(engine.index.catalog.get, memory["rejected"]))
    ruled_out = [film.label for film in rejected]
    guesses, trust = recall(stage, memory["clues"], ruled_out, pool, advanced)
    gone = {*memory["rejected"], *memory["passed"]}
    matcher = services.judged_matcher(usage)
    films = [_resolve(guess.title, guess.year, matcher, services, trust > 0) for guess in guesses]
    usage.notices += [
        unverified(guess.title, guess.year)
        for film, guess in zip(films, guesses, strict=True)
        if not film and guess.chance * trust >= advanced.guesses.likely
    ][:1]
    picks = [
        (film.film_id, guess.chance)
        for film, guess in zip(films, guesses, strict=True)
        if film and film.film_id not in gone
    ]
    return opinion_of(picks, trust, advanced.opinion)


def _resolve(
    title: str, year: int | None, matcher: TitleMatcher, services: Services, is_trusted: bool
) -> Film | None:
    """Only a trusted model's guesses are worth a fuzzy match, or a request to TMDB."""
    match = matcher.exact(title, year)
    if match and match.film:
        return match.film
    if not is_trusted:
        return None
    if film := services.metadata.find_film(title, year):
        own = matcher.exact(film.url or "")
        return (own and own.film) or film
    return matcher.match(title, year).film
