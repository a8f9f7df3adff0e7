"""Choose films to watch."""

from moviefinder.recommend.wishes import describe
from moviefinder.replies import watching
from moviefinder.services import Services
from moviefinder.state import State, View, drafted
from moviefinder.understanding.asking import next_request
from moviefinder.understanding.intent import Scene
from moviefinder.understanding.naming import Message
from moviefinder.understanding.opinions import Opinions, read_opinions


def recommend(state: State, services: Services) -> State:
    intent, earlier, recommender = state["intent"], state["recommending"], services.recommender
    if intent["kind"] == "refill":
        request = earlier["request"]
    else:
        message = message_of(intent.get("text", ""), state, services)
        opinions = Opinions() if intent["kind"] == "correct" else read_opinions(message)
        limit = services.settings.recommend.limit
        asked = next_request(intent, message, opinions, earlier.get("request"), recommender, limit)
        if isinstance(asked, str):
            return State(draft=drafted(state, asked))
        request = asked
    answer = recommender.recommend(request, services.user)
    notices = [*answer["notices"], *services.starter_notices()]
    if not answer["candidates"]:
        return State(draft=drafted(state, watching.NOTHING_MORE), notices=notices)
    like = [services.film(film_id).label for film_id in request["like"]]
    honoured = request["wishes"].copy()
    if not services.metadata.has_tmdb:
        honoured.pop("services", None)
    view = View(
        phase="recommendation",
        candidates=answer["candidates"],
        confirmed=None if intent["kind"] == "correct" else state["confirmed"],
        questions=[],
        recommending={"request": request, "told": earlier.get("told", [])},
    )
    is_new = request["aim"] == "for_me" != answer["basis"] and not earlier
    draft = drafted(state, watching.lead_in(answer["basis"], like, describe(honoured)), view=view)
    draft["closing"] = watching.INVITATION * is_new
    return State(draft={**draft, "listing": "recommended"}, notices=notices)


def message_of(text: str, state: State, services: Services) -> Message:
    """The user's newest message. Nothing else is ever read for tastes or wishes."""
    shown, confirmed = list(map(services.film_of, state["candidates"])), state["confirmed"]
    scene = Scene(state["phase"], shown, confirmed=confirmed and services.film_of(confirmed))
    return Message(text, scene, services.matcher)
