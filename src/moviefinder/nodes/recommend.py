"""Choose and offer films to watch. A plain search loads none of the recommender."""

from typing import TYPE_CHECKING

from moviefinder.catalog.film import Film
from moviefinder.dialogue import wording
from moviefinder.dialogue.intent import Scene
from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State

if TYPE_CHECKING:
    from moviefinder.recommend.naming import Message


def recommend(state: State, services: Services) -> State:
    from moviefinder.recommend.asking import next_request
    from moviefinder.recommend.opinions import Opinions, read_opinions, record
    from moviefinder.recommend.wishes import describe
    from moviefinder.recommend.wording import lead_in

    intent, earlier, recommender = state["intent"], state["recommending"], services.recommender
    message = message_of(state, services)
    if intent["kind"] == "preference":  # Already noted; the list on show is to be refilled.
        request, noted = earlier["request"], earlier["noted"]
    else:
        opinions = Opinions() if intent["kind"] == "correct" else read_opinions(message)
        noted = record(opinions, services.tastes, state["user"])
        limit = services.settings.recommend.limit
        request = next_request(
            intent, message, opinions, earlier.get("request"), recommender, limit
        )
        if isinstance(request, str):
            return say(wording.paragraphs(noted, request), state["notices"])
    answer = recommender.recommend(request, state["user"])
    notices = [*state["notices"], *answer["notices"], *services.starter_notices()]
    if not answer["candidates"]:
        advice = "I have nothing more to offer there. Drop a wish, or ask for something else."
        return say(wording.paragraphs(noted, advice), notices)
    like = [services.film(film_id).label for film_id in request["like"]]
    honoured = request["wishes"].copy()
    if not services.metadata.has_tmdb:
        honoured.pop("services", None)
    return State(
        phase="recommendation",
        candidates=answer["candidates"],
        confirmed=None if intent["kind"] == "correct" else state["confirmed"],
        questions=[],
        notices=notices,
        recommending={
            "request": request,
            "noted": noted,
            "lead_in": lead_in(answer["basis"], like, describe(honoured)),
            "invites": request["aim"] == "for_me" != answer["basis"] and not earlier,
            "told": earlier.get("told", []),
        },
    )


def offer(state: State, services: Services) -> State:
    from moviefinder.recommend.wording import INVITATION, NEXT_STEPS

    shown, candidates = state["recommending"], state["candidates"]
    text = wording.paragraphs(
        shown["noted"],
        shown["lead_in"],
        wording.film_list(candidates, confidences=False),
        NEXT_STEPS,
        INVITATION * shown["invites"],
        wording.credits_of(candidates),
    )
    # Every reply's notices are complete, but its text need not repeat those of the last list.
    notices = list(dict.fromkeys(state["notices"]))
    reply = say(text, [notice for notice in notices if notice not in shown["told"]])
    return {**reply, "notices": notices, "recommending": {**shown, "told": notices}}


def message_of(state: State, services: Services) -> "Message":
    """The user's newest message. Nothing else is ever read for tastes or wishes."""
    from moviefinder.recommend.naming import Message

    *shown, confirmed = (
        each
        and (
            services.find_film(each["film_id"])
            or Film(each["film_id"], each["title"], each["year"])
        )
        for each in (*state["candidates"], state["confirmed"])
    )
    scene = Scene(state["phase"], [film for film in shown if film], confirmed=confirmed or None)
    return Message(state["intent"].get("text", ""), scene, services.matcher)
