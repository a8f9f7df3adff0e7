"""Note, show, undo or erase what the user likes."""

import re

from moviefinder.nodes.recommend import message_of
from moviefinder.replies.watching import tastes_list, unknown_film
from moviefinder.services import Services
from moviefinder.state import State, drafted
from moviefinder.tastes.store import KINDS
from moviefinder.understanding.intent import Intent
from moviefinder.understanding.opinions import lists_named, read_opinions, record

_OWN_LISTS = r"(?: me)?(?: all)?(?: of)? my (?!favou?rite\b)"
_SHOW = re.compile(rf"\b(?:show|list|what are|whats on|what is on){_OWN_LISTS}")
_ERASE = re.compile(rf"\b(?:erase|clear|delete|forget){_OWN_LISTS}")
_SURE = re.compile(r"(?:yes |please )*erase my tastes for good")
_UNDO = re.compile(r"(?:\w+ ){0,3}undo(?: that| it)?(?: please)?")
_CONFIRM = (
    "Erasing forgets every mark and import, and cannot be undone. To go ahead, say "
    '"erase my tastes for good". To drop one film, say "remove Alien from my watchlist".'
)
_WHICH = 'Which film do you mean? Give its title or its number, as in "seen 2" or "I loved Alien".'
_BY_FILM = (
    "I keep tastes film by film, so name one that you disliked. When you ask what to watch, "
    'you can also say what to leave out, as in "no musicals".'
)


def prefer(state: State, services: Services) -> State:
    """Marks are safe to replay; undoing and erasing hold only for the tastes as read."""
    intent, tastes, user = state["intent"], services.tastes, services.user
    message = message_of(intent.get("text", ""), state, services)

    def say(*paragraphs: str) -> State:
        return State(draft=drafted(state, *paragraphs))

    def go_on(*paragraphs: str) -> State:
        """A list of recommendations on show is refilled; anything else stays as it is."""
        if state["phase"] == "recommendation" and state["recommending"]:
            return {**say(*paragraphs), "intent": Intent(kind="refill")}
        return say(*paragraphs)

    if intent["kind"] != "preference":
        return say(record(read_opinions(message), tastes, user))
    plain, is_replay = message.plain, tastes.version(user) != intent["tastes_version"]
    if _SURE.fullmatch(plain):
        if not is_replay:
            tastes.erase(user)
        return say("Your tastes and imports are erased.")
    if _ERASE.search(plain):
        return say(_CONFIRM)
    if asked := _SHOW.search(plain):
        return say(tastes_list(tastes.list(user), lists_named(plain[asked.end() :]) or KINDS))
    if _UNDO.fullmatch(plain):
        undone = None if is_replay else tastes.undo(user)
        return go_on(f"I took back {undone}.") if undone else say("There is nothing to undo.")

    opinions = read_opinions(message)
    unknown = [unknown_film(named.unknown, named.nearest) for named in opinions.unknown]
    if noted := record(opinions, tastes, user):
        return go_on(noted, *unknown)
    if unknown and services.recommender.read_wishes(opinions.unknown[0].unknown):
        if not opinions.is_praise:
            return say(_BY_FILM)
        return State(intent=Intent(kind="recommend", text=message.text))  # "I love 70s horror"
    return say(*unknown or [_WHICH])
