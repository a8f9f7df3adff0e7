"""Choose films to watch."""

from moviefinder.recommend.request import Request
from moviefinder.recommend.wishes import describe
from moviefinder.replies import watching
from moviefinder.services import Services
from moviefinder.state import State, drafted, memory_of
from moviefinder.understanding.commands import Wish, only
from moviefinder.understanding.memory import Memory


def recommend(state: State, services: Services) -> State:
    limit = services.settings.recommend.limit
    anything = Request(aim="for_me", like=[], wishes={}, passed=[], limit=limit)
    recommending = memory_of(state)["recommending"]
    request = recommending.get("request", anything)
    answer = services.recommender.recommend(request, services.user)
    unmet = [words for wish in only(Wish, state["commands"]) for words in wish.unmet]
    notices = [*map(watching.cannot_honour, unmet), *answer["notices"], *services.starter_notices()]
    if not answer["candidates"]:  # The last list stays, with the wishes that made it.
        kept = Memory(recommending=state["recommending"])
        return State(draft=drafted(state, watching.NOTHING_MORE, changes=kept), notices=notices)
    like = [services.film(film_id).label for film_id in request["like"]]
    changes = Memory(
        phase="recommendation",
        candidates=answer["candidates"],
        questions=[],
        focus=None,
        recommending={**recommending, "request": request},
    )
    lead_in = watching.lead_in(answer["basis"], like, describe(answer["honoured"]))
    is_new = request["aim"] == "for_me" != answer["basis"] and not state["recommending"]
    draft = drafted(state, lead_in, changes=changes)
    draft["closing"] = watching.INVITATION * is_new
    return State(draft={**draft, "listing": "recommended"}, notices=notices)
