"""Turn the parts about watching into one wish, and those about tastes into marks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from moviefinder.catalog.film import Film
from moviefinder.language.text import fold
from moviefinder.recommend.blend import Aim
from moviefinder.recommend.wishes import Wishes
from moviefinder.search.analysis import words
from moviefinder.tastes.marks import DISLIKED_TO, LIKED_FROM
from moviefinder.tastes.store import KINDS, Kind
from moviefinder.understanding.commands import Mark, Wish
from moviefinder.understanding.references import NUMBERS
from moviefinder.understanding.scene import Lookups, Scene
from moviefinder.understanding.tagger import Part

ASKING = ("watch", "like", "maker", "trending", "mine")
_COUNTS = {
    word: number for word, number in NUMBERS.items() if not word.endswith(("st", "nd", "rd", "th"))
}
_NUMBER = "|".join(_COUNTS)
_COUNT = re.compile(
    rf"(?:^|\b(?:me|us|get|have|recommend|suggest|name|list|show|top|just|only|another|need|it|a) )"
    rf"({_NUMBER})\b"
    r"(?! ?(?:-|\.\d|/|\+|min|hours?|hrs?|h\b|stars?|years?|yrs?|yo\b|out\b|or\b|and\b))"
)
_SCORE = re.compile(
    rf"(\d\d?\.\d|{_NUMBER})( and a half)?\D*?(?:(?:/|out of) ?(10|ten|5|five))?\W*$"
)
_LISTS: dict[Kind, str] = {
    "disliked": r"dislike|hate",
    "liked": r"like|favou?rite|fave|love",
    "seen": r"seen|watched|history",
    "want_to_see": r"list|later|queue|saved|want",
}
# The words for a kind of wish, as in "any decade".
_KEYS = {
    "years": {"decade", "era", "year", "years", "date", "age", "period"},
    "minutes": {"length", "runtime", "time", "duration"},
    "origins": {"language", "country"},
    "genres": {"genre", "genres"},
    "min_rating": {"rating", "ratings", "score"},
    "people": {"actor", "actress", "director"},
    "services": {"service", "streaming"},
}


def read_wish(
    parts: Sequence[Part], films: dict[str, list[Film]], scene: Scene, lookups: Lookups
) -> Wish:
    """`films` are those that the parts name, by act."""
    acts, read = {part.act for part in parts}, lookups.recommender.read_wishes
    earlier = scene.request
    goes_on = bool(earlier) and acts.isdisjoint(ASKING)
    like = [*films.get("like", []), *films.get("maker", [])]
    if not goes_on and acts.isdisjoint({"trending", "mine"}):
        like = like or films.get("liked", [])
        if not like and scene.focus and scene.phase == "qa" and "watch" not in acts:
            like = [scene.focus]
    wishes: Wishes = {**earlier["wishes"]} if earlier and goes_on else {}
    if earlier and earlier["wishes"].get("family"):  # An audience holds until it is lifted.
        wishes["family"] = True
    for part in parts:
        if part.act == "unwish":
            wishes = _without(wishes, " ".join(part.things), lookups)
    text = ". ".join(_without_titles(p) for p in parts if p.act in (*ASKING, "wish", "more"))
    wishes = read(text, wishes, like or scene.shown)
    if makers := [fold(name) for film in films.get("maker", []) for name in film.directors[:1]]:
        wishes["people"] = makers[:1]
    counted = _COUNT.search(fold(text))
    aim: Aim = "similar" if like else "trending" if "trending" in acts else "for_me"
    wish = Wish(
        aim,
        wishes,
        like=[*dict.fromkeys(film.film_id for film in like)],
        without=[film.film_id for film in films.get("avoid", [])],
        limit=_COUNTS[counted[1]] if counted and counted[1] != "one" else None,
    )
    if earlier and goes_on:
        return replace(wish, aim=earlier["aim"], like=earlier["like"], goes_on=True)
    return wish


def marks_of(part: Part, films: Sequence[Film]) -> list[Mark]:
    marks: dict[Kind, bool] = {}
    stars = None
    match part.act:
        case "liked" | "disliked" | "seen":
            marks = {part.act: True}
        case "want":
            marks = {"want_to_see": True}
        case "unseen":
            marks = {"seen": False}
        case "unmark":
            marks = dict.fromkeys(lists_named(part), False)
        case "rate" if stars := _stars(" ".join(part.things)):
            marks = {"seen": True}
            if not DISLIKED_TO < stars < LIKED_FROM:
                marks["liked" if stars >= LIKED_FROM else "disliked"] = True
    return [Mark(film.film_id, marks, stars) for film in films if marks]


def lists_named(part: Part) -> list[Kind]:
    """The list that the part names, or else all."""
    name = fold(" ".join(part.things))
    return [kind for kind, names in _LISTS.items() if re.search(names, name)][:1] or [*KINDS]


def _stars(score: str) -> float | None:
    if not (found := _SCORE.search(re.sub(r" ?stars?", "", fold(score)))):
        return None
    stars = (_COUNTS.get(found[1]) or float(found[1])) + 0.5 * bool(found[2])
    stars /= 2 if found[3] in ("10", "ten") or stars > 5 else 1
    return stars if 0.5 <= stars <= 5 else None


def _without_titles(part: Part) -> str:
    """So that "American Psycho" is no wish."""
    text = part.text
    for mention in part.films:
        text = text.replace(mention, "  ")
    return text


def _without(wishes: Wishes, thing: str, lookups: Lookups) -> Wishes:
    named: dict[str, Any] = {**lookups.recommender.read_wishes(thing)}
    names = {name for value in named.values() if isinstance(value, list) for name in value}
    names |= {named.get("topic")}
    kept: Any = {}
    for key, value in wishes.items():
        if key in ("genres", "origins", "people", "avoided") and isinstance(value, list):
            value = [name for name in value if name not in names]
        elif key in named:
            continue
        if value and _KEYS.get(key, set()).isdisjoint(words(thing)):
            kept[key] = value
    return kept if thing else {}
