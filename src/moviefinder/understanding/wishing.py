"""Turn the parts about watching into one wish, and those about tastes into marks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from moviefinder.catalog.film import Film
from moviefinder.language.text import fold
from moviefinder.recommend.blend import Aim
from moviefinder.recommend.film_graph import SERIES
from moviefinder.recommend.senses import unmet
from moviefinder.recommend.wishes import Sense, Wishes
from moviefinder.search.analysis import stems, words
from moviefinder.settings.advanced import MarkTuning
from moviefinder.tastes.marks import verdicts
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
    rf"(?:^|\b(?:me|gimme|us|(?:list|total) of|(?:it|down|up) to|get|have|recommend|suggest"
    rf"|name|list|show|top|just|only|another|need|it|a) )"
    rf"({_NUMBER})\b"
    r"(?! ?(?:-|\.\d|/|\+|min|hours?|hrs?|h\b|stars?|years?|yrs?|yo\b|out\b|or\b|and\b))"
)
_SAME = re.compile(r"\b(?:same|keep (?:the|that|it))\b")
_EVERYTHING = frozenset(
    "all everything anything whatever filters wishes reset scratch that".split()
)
_SO_MANY = re.compile(
    rf"(?<![\w.-])(?<!last )(?<!past )({_NUMBER}) (?!year|yr|hour|min|star|out\b|of\b)"
    r"(?:[\w-]+ ){0,3}?(?:films|movies|features|picks|options|ideas|titles|suggestions|recs"
    r"|recommendations|comedies|dramas|thrillers|horrors|westerns|musicals|documentaries)\b"
)
_LONGEST_SERIES = 30
_LIMITS = {"years", "minutes", "min_rating", "services", "most", "avoided"}
_SCORE = re.compile(
    rf"(\d\d?\.\d|{_NUMBER})( and a half)?\D*?(?:(?:/|out of) ?(10|ten|5|five))?\W*$"
)
_JUST_ONE = re.compile(
    r"\b(?:(?:just|only|exactly|pick) (?:one|1)|a single(?! (?:m[ou]m|dad|parent)))\b"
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
    "moods": {"mood", "tone", "vibe"},
    "services": {"service", "streaming"},
}


def read_wish(
    parts: Sequence[Part], films: dict[str, list[Film]], scene: Scene, lookups: Lookups
) -> Wish:
    """`films` are those that the parts name, by act."""
    acts, read = {part.act for part in parts}, lookups.recommender.read_wishes
    earlier = scene.request
    asking = [part for part in parts if part.act in (*ASKING, "wish", "more")]
    text, senses = (
        ". ".join(map(_without_titles, asking)),
        [s for p in asking for s in _senses(p, lookups)],
    )
    goes_on = bool(earlier) and acts.isdisjoint(ASKING)
    if earlier and acts & {*ASKING} == {"watch"}:
        # A request that only sets limits, or that speaks of the same, is about the list on show.
        said = read(text, None, (), senses)
        goes_on = bool(_SAME.search(fold(text)) or (said and said.keys() <= _LIMITS))
    like = [*films.get("like", []), *films.get("maker", [])]
    if not goes_on and acts.isdisjoint({"trending", "mine"}):
        like = like or films.get("liked", [])
        if not like and scene.focus and scene.phase == "qa" and "watch" not in acts:
            like = [scene.focus]
    wishes: Wishes = {**earlier["wishes"]} if earlier and goes_on else {}
    if earlier and earlier["wishes"].get("family"):  # An audience holds until it is lifted.
        wishes |= _audience(earlier["wishes"])
    for part in parts:
        if part.act == "unwish":
            is_all = not part.things and not _EVERYTHING.isdisjoint(words(part.text))
            wishes = {} if is_all else _without(wishes, " ".join(part.things) or part.text, lookups)
    wishes = read(text, wishes, like or scene.shown, senses)
    if makers := [fold(name) for film in films.get("maker", []) for name in film.directors[:1]]:
        wishes["people"] = makers[:1]
    shunned = films.get("avoid", [])
    for series in {film.series for film in shunned if film.series}:
        shunned = shunned + lookups.recommender.films_of(series, (SERIES,), _LONGEST_SERIES)
    aim: Aim = "similar" if like else "trending" if "trending" in acts else "for_me"
    wish = Wish(
        aim,
        wishes,
        like=[*dict.fromkeys(film.film_id for film in like)],
        without=[*dict.fromkeys(film.film_id for film in shunned)],
        unmet=unmet(senses),
        limit=_count(fold(text)),
    )
    if earlier and goes_on:
        return replace(wish, aim=earlier["aim"], like=earlier["like"], goes_on=True)
    return wish


def marks_of(part: Part, films: Sequence[Film], tuning: MarkTuning) -> list[Mark]:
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
            marks = dict.fromkeys(["seen", *verdicts(stars, tuning)], True)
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


def _count(text: str) -> int | None:
    """Of the films that are wanted. "One" is mostly a pronoun."""
    if _JUST_ONE.search(text):
        return 1
    found = _SO_MANY.search(text) or _COUNT.search(text)
    return _COUNTS[found[1]] if found and found[1] != "one" else None


def _audience(wishes: Wishes) -> Wishes:
    return Wishes(family=True, age=wishes["age"]) if "age" in wishes else Wishes(family=True)


def _senses(part: Part, lookups: Lookups) -> list[Sense]:
    if part.act == "more":
        return []
    senses = lookups.senses_in(part.text) if part.senses is None else part.senses
    titles = [*filter(_is_name, part.films)]
    return [each for each in senses if not any(each.words in title for title in titles)]


def _is_name(mention: str) -> bool:
    return not mention.isdecimal()


def _without_titles(part: Part) -> str:
    """So that "American Psycho" is no wish."""
    text = part.text
    for mention in filter(_is_name, part.films):
        text = text.replace(mention, "  ")
    return text


def _without(wishes: Wishes, thing: str, lookups: Lookups) -> Wishes:
    senses = [*lookups.senses_in(f"something {thing}"), *lookups.senses_in(f"no {thing}")]
    named: dict[str, Any] = {**lookups.recommender.read_wishes(thing)}
    names = {name for value in named.values() if isinstance(value, list) for name in value}
    names |= {named.get("topic"), *(kind.rpartition(".")[2] for kind, _ in senses)}
    said = set(stems(thing))
    lifted = ["family", "age"] * bool(names & {"child", "adults"})
    lifted += ["topic"] * bool(said & {*stems(wishes.get("topic", ""))})
    kept: Any = {}
    for key, value in wishes.items():
        if key in ("genres", "origins", "people", "avoided", "moods") and isinstance(value, list):
            value = [each for each in value if each not in names and not said & {*stems(each)}]
        elif isinstance(value, dict):
            value = {name: most for name, most in value.items() if name not in names}
        elif key in named or key in lifted:
            continue
        if value and _KEYS.get(key, set()).isdisjoint(words(thing)):
            kept[key] = value
    return cast(Wishes, kept)
