"""Turn what the reader senses in a wish into moods, limits, subjects and an audience."""

import re
from collections.abc import Sequence
from typing import Any, cast

from moviefinder.language.text import fold
from moviefinder.recommend.wish_words import NUMBERS
from moviefinder.recommend.wishes import MOOD_OF_GENRE, Sense, Wishes

_LIGHT = frozenset("cosy feelgood funny silly magical".split())
_DARK = frozenset("sad bleak scary creepy gritty tense gory".split())
# The moods that a limit on each intensity rules out, and that lift it.
_RAISING = {
    "scary": {"scary", "creepy"},
    "gore": {"gory", "gritty"},
    "sex": {"sexy"},
    "heavy": {"sad", "bleak", "gritty"},
}
_NO_MOODS = ("about", "child", "adults", "other")
_YOUNGEST, _OLDEST = 3, 17
_AGE = re.compile(
    rf"(?<!\w)(?:(?P<under>under|below) |(?P<school>year|grade) )?"
    rf"(?P<number>\d\d?|{'|'.join(NUMBERS)})"
    r"(?P<grader>(?:st|nd|rd|th) grade)?(?!\d)(?:(?P<months>[ -]?months?)|yo|yrs?|rs?\b|s\b|\b)"
    r"(?! (?:of|little|small|young|kids|children|boys|girls|sons|daughters|grand|niece|nephew))"
)
_STAGES = {
    r"toddler|baby|nursery": 3,
    r"pre-?school|kinderg|reception": 4,
    r"little|small|tiny|young|(?:first|second) grade": 6,
    r"tween|pre-?teen|middle school": 11,
    r"\bteen": 13,
}


def unsensed(text: str, senses: Sequence[Sense]) -> str:
    """The text for the exact parsers, which would take "not too scary" for a ban on horror."""
    for kind, words in senses:
        if kind.startswith(("low.", "no.", "child", "adults")) and words:
            text = text.replace(words, " , ")
    return text


def sensed(wishes: Wishes, senses: Sequence[Sense], earlier: Wishes) -> Wishes:
    """Moods add up, but a new one displaces its opposites, as a genre does the last one's mood."""
    genres, avoided = [*wishes.get("genres", [])], [*wishes.get("avoided", [])]
    gone = {MOOD_OF_GENRE.get(name) for name in earlier.get("genres", []) if name not in genres}
    new = [kind for kind, _ in senses if "." not in kind and kind not in _NO_MOODS]
    gone |= _DARK if _LIGHT & {*new} else _LIGHT - {"funny"} if _DARK & {*new} else set()
    moods = [*(name for name in wishes.get("moods", []) if name not in gone), *new]
    most = {k: v for k, v in wishes.get("most", {}).items() if _RAISING[k].isdisjoint(new)}
    topics = [_subject(words) for kind, words in senses if kind == "about"]
    avoided = [name for name in avoided if name not in (*new, *topics)]
    for kind, words in senses:
        degree, _, name = kind.partition(".")
        if degree in ("low", "no"):
            # Even a mild film has a tense minute, so "none" means little there. "Less" goes on.
            is_none = degree == "no" and name in ("gore", "sex")
            most[name] = 0 if is_none or name in earlier.get("most", {}) else 1
            moods = [mood for mood in moods if mood not in _RAISING[name]]
            if kind == "no.scary":
                genres = [genre for genre in genres if genre != "horror"]
                avoided.append("horror")
        elif degree == "not":
            avoided.append(_subject(words) if name == "about" else name)
    topic = " and ".join(dict.fromkeys(topics)) or wishes.get("topic", "")
    changed: Any = {
        **wishes,
        "genres": [name for name in genres if name not in avoided],
        "moods": [name for name in dict.fromkeys(moods) if name not in avoided],
        "most": most,
        "avoided": [*dict.fromkeys(avoided)],
        "topic": topic * (topic not in avoided),
    }
    if audience := [sense for sense in senses if sense.kind in ("child", "adults")]:
        changed["family"] = all(sense.kind == "child" for sense in audience)
        age = _age(" and ".join(sense.words for sense in audience)) or wishes.get("age")
        changed["age"] = age if changed["family"] else None
    kept = {key: value for key, value in changed.items() if value or value is False}
    return cast(Wishes, kept)


def unmet(senses: Sequence[Sense]) -> list[str]:
    """What was asked for that nothing known of a film can tell."""
    return [words for kind, words in senses if kind == "other"]


def _subject(words: str) -> str:
    return fold(words).strip(" .,!?")


def _age(words: str) -> int | None:
    """Of the youngest who is named."""
    text, ages = fold(words), []
    for found in _AGE.finditer(text):
        number = NUMBERS.get(found["number"]) or int(found["number"])
        if found["number"] in ("one", "few", "couple of") and not re.search("year|yr", text):
            continue  # As in "my little one".
        number += 5 * bool(found["school"] or found["grader"]) - 2 * bool(found["under"])
        ages.append(0 if found["months"] else number)
    ages = [age for age in ages if age <= _OLDEST]
    ages = ages or [age for stage, age in _STAGES.items() if re.search(stage, text)][:1]
    return max(min(ages), _YOUNGEST) if ages else None
