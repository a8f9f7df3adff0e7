"""Note, show, undo or erase what the user likes."""

import re

from moviefinder.dialogue import wording
from moviefinder.dialogue.intent import Intent
from moviefinder.nodes.recommend import message_of
from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State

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
    from moviefinder.library.tastes import KINDS
    from moviefinder.recommend.opinions import lists_named, read_opinions, record
    from moviefinder.recommend.wording import tastes_list, unknown_film

    message, tastes, user = message_of(state, services), services.tastes, state["user"]
    notices, plain = state["notices"], message.plain
    if _SURE.fullmatch(plain):
        tastes.erase(user)
        return say("Your tastes and imports are erased.", notices)
    if _ERASE.search(plain):
        return say(_CONFIRM, notices)
    if asked := _SHOW.search(plain):
        kinds = lists_named(plain[asked.end() :]) or KINDS
        return say(tastes_list(tastes.list(user), kinds), notices)
    if _UNDO.fullmatch(plain):
        undone = tastes.undo(user)
        noted = f"I took back {undone}." if undone else "There is nothing to undo."
        return _go_on(state, noted) if undone else say(noted, notices)

    opinions = read_opinions(message)
    unknown = [unknown_film(named.unknown, named.nearest) for named in opinions.unknown]
    if noted := record(opinions, tastes, user):
        return _go_on(state, wording.paragraphs(noted, *unknown))
    if unknown and services.recommender.read_wishes(opinions.unknown[0].unknown):
        if not opinions.is_praise:
            return say(_BY_FILM, notices)
        return State(intent=Intent(kind="recommend", text=message.text))  # "I love 70s horror"
    return say(wording.paragraphs(*unknown) or _WHICH, notices)


def _go_on(state: State, noted: str) -> State:
    """A list of recommendations on show is refilled; anything else stays as it is."""
    if state["phase"] == "recommendation" and state["recommending"]:
        return State(recommending={**state["recommending"], "noted": noted})
    return say(noted, state["notices"])
