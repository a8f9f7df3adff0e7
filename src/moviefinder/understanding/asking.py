"""Read which list a message asks for."""

import re
from typing import cast

from moviefinder.recommend.recommender import Recommender
from moviefinder.recommend.request import Request
from moviefinder.replies.watching import NEXT_STEPS, unknown_film
from moviefinder.understanding.clauses import Clause
from moviefinder.understanding.intent import Intent, Scene
from moviefinder.understanding.naming import Message, Named
from moviefinder.understanding.opinions import Opinions

_LIKENESS = re.compile(
    r"\b(?:(?<!\bi )(?<!\bid )(?<!\bwe )(?<!would )(?<!feel )(?<!dont )(?<!didnt )(?<!not )"
    r"(?<!might )like"
    r"|similar(?: (?:films|ones|stuff))?(?: to)?|in the (?:same )?(?:vein|style)(?: of| as)?"
    r"|along (?:the lines of|those lines)|same (?:vibe|kind|sort|feel|style|energy)(?: as)?"
    r"|(?:if|since|because) (?:i|we|you) (?:liked?|loved?|enjoy(?:ed)?)"
    r"|double (?:bill|feature) with)\b"
)
_TRENDING = re.compile(
    r"\b(?:hot|trending|popular|whats new|(?:everyone|people) (?:is |are )?watching)\b"
)
_FOLLOWING = re.compile(r"\b(?:next|else|more|others?|another)\b")
_OWN = re.compile(r"\b(?:for me|my tastes?|id (?:like|enjoy)|would i)\b")
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_COUNT = re.compile(
    rf"\b(?:(?:give|show|list|recommend|suggest|name)(?: me| us)?|top|just) "
    rf"(\d\d?|{'|'.join(_NUMBERS)})\b"
    r"(?! (?:min|hour|star|year|out|10))"
    rf"|^(\d\d?|{'|'.join(_NUMBERS)}) (?:more|films)\b"
)
_MOST_PASSED = 300
_WHICH = 'Like which film? Say, for one, "something like Alien".'


def next_request(
    intent: Intent,
    message: Message,
    opinions: Opinions,
    earlier: Request | None,
    recommender: Recommender,
    limit: int,
) -> Request | str:
    """The request that the message makes or continues, or else what to reply."""
    scene, cue = message.scene, message.search(_LIKENESS)
    named = message.films_at(cue[2]) if cue else Named(0)
    like = named.films or opinions.liked
    is_bare = earlier and intent.get("guessed") and not cue and not opinions.by_film
    if is_bare and not recommender.read_wishes(message.text):
        like = message.films_at(0).films
    text = message.without_titles()
    plain = Clause.of(text).plain
    is_trending, is_personal = bool(_TRENDING.search(plain)), bool(_OWN.search(plain))
    follows = scene.phase == "qa" and _FOLLOWING.search(plain) and not (is_personal or is_trending)
    if not like and not named.unknown and intent["kind"] == "recommend" and (cue or follows):
        like = message.current
    number = (found[1] or found[2]) if (found := _COUNT.search(plain)) else ""
    count = int(_NUMBERS.get(number) or number or 0)

    # "like Brad Bird" names no film but is a wish, where "like American Zyx" is a slip.
    if named.unknown and not like and not _is_wish(named.unknown, recommender):
        return unknown_film(named.unknown, named.nearest)
    is_vague = bool(cue) and not like and not named.unknown
    goes_on = intent["kind"] != "recommend" or intent.get("guessed") or is_vague
    if earlier and goes_on and not (like or is_trending or is_personal):
        wishes = recommender.read_wishes(text, earlier["wishes"], scene.shown)
        if is_bare and wishes == earlier["wishes"] and not count:
            return f"I can't choose by that. {NEXT_STEPS}"
        passed = [*earlier["passed"], *_turned_down(intent, scene, wishes == earlier["wishes"])]
        changes = {"wishes": wishes, "passed": passed[-_MOST_PASSED:]}
        return cast(Request, {**earlier, **changes, "limit": count or earlier["limit"]})
    if is_vague and not recommender.read_wishes(text):
        return _WHICH
    return Request(
        aim="similar" if like else "trending" if is_trending else "for_me",
        like=list(dict.fromkeys(film.film_id for film in like)),
        wishes=recommender.read_wishes(text, beside=like),
        passed=[],
        limit=count or limit,
    )


def _is_wish(text: str, recommender: Recommender) -> bool:
    wishes = recommender.read_wishes(text)
    return bool(wishes) and ("people" in wishes or text == text.lower())


def _turned_down(intent: Intent, scene: Scene, wants_others: bool) -> list[str]:
    if intent["kind"] == "correct":
        return [scene.confirmed.film_id] if scene.confirmed else []
    if intent["kind"] == "reject" and intent.get("rejected"):
        return [film.film_id for at, film in enumerate(scene.shown) if at in intent["rejected"]]
    return (
        [film.film_id for film in scene.shown]
        if wants_others or intent["kind"] != "recommend"
        else []
    )
