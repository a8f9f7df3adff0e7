"""Parse the exact parts of a wish: "a 90s comedy under 100 minutes"."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from statistics import median
from typing import Literal

from rapidfuzz.distance import OSA

from moviefinder.catalog.film import Film
from moviefinder.catalog.genres import GENRES
from moviefinder.catalog.origins import ORIGINS
from moviefinder.language.clues import read_clues
from moviefinder.language.text import fold
from moviefinder.recommend import wish_words as words
from moviefinder.recommend.film_graph import ACTOR, DIRECTOR, SURNAME, FilmGraph
from moviefinder.recommend.senses import sensed, unsensed
from moviefinder.recommend.wishes import FIRST_YEAR, LAST_YEAR, LONGEST, Sense, Wishes
from moviefinder.settings.advanced import WishTuning

_ORIGIN_NAMES = {
    **{origin.adjective.lower(): origin.country for origin in ORIGINS},
    **{origin.language.lower(): origin.language for origin in ORIGINS if origin.language},
    **{name.lower(): name for name in ("Hindi", "Tamil", "Telugu", "Malayalam", "Bengali")},
    "bollywood": "Hindi",
    "hollywood": "United States",
    "scandinavian": "Nordic",
    "nordic": "Nordic",
    "mandarin": "Chinese",
    "cantonese": "Chinese",
}
_ORIGIN = re.compile(rf"\b({'|'.join(_ORIGIN_NAMES)})\b")
_ListKey = Literal["genres", "origins", "people", "avoided"]


def read_wishes(
    text: str,
    graph: FilmGraph,
    tuning: WishTuning,
    earlier: Wishes | None = None,
    beside: Sequence[Film] = (),
    senses: Sequence[Sense] = (),
    is_name: Callable[[str], bool] = lambda word: False,
) -> Wishes:
    """`earlier`, changed by the text. "Newer" and "shorter" compare with the films `beside`."""
    wishes: Wishes = {**(earlier or {})}
    senses = [
        each
        for sense in _stated(_plain(text), senses)
        for each in _exact(sense, graph, tuning, is_name)
    ]
    text = re.sub(r"[a-z]{7,}", _respelt, _plain(unsensed(text, senses)))
    topics = " ".join(_plain(sense.words) for sense in senses if "about" in sense.kind)
    # Each reader blanks what it has read, so that "100 minutes" is not taken for a rating.
    for reader in (_length, _rating, _years, _service):
        text = reader(text, wishes, beside, tuning)
    text = words.FAMILY.sub(" ", text)
    _names(text, wishes, graph, tuning, lambda word: word not in topics and is_name(word))
    return sensed(wishes, senses, earlier or {})


def _respelt(word: re.Match[str]) -> str:
    slips = 1 + (len(word[0]) > 9)
    return next(
        (each for each in words.LONG_GENRES if OSA.distance(word[0], each) <= slips), word[0]
    )


def _exact(
    sense: Sense, graph: FilmGraph, tuning: WishTuning, is_name: Callable[[str], bool]
) -> list[Sense]:
    """A subject leaves to the exact parsers what they can read."""
    if "about" not in sense.kind:
        return [sense]
    said = re.sub(r"[a-z]{7,}", _respelt, _plain(sense.words))
    if words.FAMILY.fullmatch(said) and sense.kind == "not.about":
        return [Sense(sense.kind, "family")]
    if graph.count(SURNAME, said) >= tuning.prolific_as_subject and is_name(said):
        return []
    for kind, name, holds, rule in words.NAMED:
        if kind == "genres" and holds and rule.fullmatch(said):
            return [Sense(sense.kind, name)] * (sense.kind == "not.about")
    bare = " ".join(re.sub(r"\b(?:films?|movies?)\b", "", words.VAGUE_AGE.sub("", said)).split())
    return [Sense(sense.kind, bare)] * bool(bare and not words.DATE.fullmatch(bare))


def _plain(text: str) -> str:
    plain = " ".join(fold(text).replace("'", "").split())
    return re.sub(r"\byears (\d0)\b", r"\1s", plain)  # As many languages say it.


def _stated(text: str, senses: Sequence[Sense]) -> list[Sense]:
    """A mood by its own name, and a child by an age, do not hang on the reader's judgement."""
    stated = [
        Sense(name, found[0])
        for name, rule in words.MOOD_NAMES.items()
        for found in rule.finditer(text)
        if not words.is_denied(text[: found.start()])
        and not any("." in kind and found[0] in _plain(said) for kind, said in senses)
    ]
    stated += [Sense("child", found[0]) for found in words.FOR_A_CHILD.finditer(text)]
    if words.NOT_FAMILY.search(text) and not re.search(r"\b(?:too|as well|both|also)\b", text):
        stated = [*(each for each in stated if each.kind != "child"), Sense("adults", "")]
    kept = [
        sense
        for sense in senses
        if sense.kind == "child"
        or not any(e.words and e.words in _plain(sense.words) for e in stated)
    ]
    return [*kept, *stated]


def _length(text: str, wishes: Wishes, beside: Sequence[Film], tuning: WishTuning) -> str:
    usual = int(median([film.runtime for film in beside if film.runtime] or [tuning.usual_minutes]))
    limits = [1, LONGEST]
    for found in words.LENGTH.finditer(text):
        amount = words.AMOUNTS.get(found["amount"]) or float(found["amount"])
        hours = amount + 0.5 * bool(found["half"] or found["half_after"])
        minutes = int(hours * 60 + int(found["extra"] or 0) if found["hours"] else amount)
        lead = text[: found.start()]
        if found["low"]:
            limits = [int(float(found["low"]) * (60 if found["hours"] else 1)), minutes]
        elif re.search(r"\b(?:around|about|roughly) $", lead):
            limits = [minutes - tuning.about, minutes + tuning.about]
        elif bool(words.AT_LEAST.search(lead) or found["plus"]) != words.is_denied(lead):
            limits[0] = minutes
        else:
            limits[1] = minutes - bool(re.search(r"\b(?:under|less than|shorter than) $", lead))
    if limits != [1, LONGEST]:
        wishes["minutes"] = limits
    elif said := words.VAGUE_LENGTH.search(text):
        is_short = said[1].startswith(("short", "quick")) != words.is_denied(text[: said.start()])
        is_relative = said[1].endswith("er")
        short, long = (usual - 1, usual + 1) if is_relative else (tuning.short, tuning.long)
        wishes["minutes"] = [1, short] if is_short else [long, LONGEST]
    return words.LENGTH.sub(" ", text)


def _rating(text: str, wishes: Wishes, beside: Sequence[Film], tuning: WishTuning) -> str:
    if found := words.RATING.search(text):
        value = float(found["before"] or found["after"])
        out_of_five = (found["scale"] or found["scale_after"] or "").endswith(
            ("5", "star", "stars")
        )
        wishes["min_rating"] = min(value * 2 if out_of_five and value <= 5 else value, 10)
    elif words.WELL_RATED.search(text):
        wishes["min_rating"] = tuning.well_rated
    return words.RATING.sub(" ", text)


def _years(text: str, wishes: Wishes, beside: Sequence[Film], tuning: WishTuning) -> str:
    spans: list[tuple[int, int]] = []
    limits, today = [FIRST_YEAR, LAST_YEAR], date.today().year
    for found in words.DATE.finditer(text):
        lead = text[: found.start()]
        for first, last in read_clues(found["date"]).made:
            if re.search(r"\bset (?:in|during) $", lead):
                continue
            if not found["before"] and not found["after"] and not found["on"]:
                spans += [] if words.is_denied(lead) else [(first, last)]
            elif found["before"]:
                strict = found["before"] not in ("until", "up to")
                side, year = (
                    (0, first) if words.is_denied(lead) else (1, first - 1 if strict else last)
                )
                limits[side] = year
            else:
                strict = found["after"] in ("after", "post", "newer than")
                side, year = (
                    (1, last) if words.is_denied(lead) else (0, last + 1 if strict else first)
                )
                limits[side] = year
    usual = int(median([film.year for film in beside if film.year] or [tuning.usual_year]))
    if spans or limits != [FIRST_YEAR, LAST_YEAR]:
        firsts, lasts = zip(*spans or [(FIRST_YEAR, LAST_YEAR)], strict=True)
        wishes["years"] = [max(min(firsts), limits[0]), min(max(lasts), limits[1])]
    elif said := words.CENTURY.search(text):
        wishes["years"] = [2000, LAST_YEAR] if said[1] in ("this", "21st") else [1900, 1999]
    elif (said := words.NEXT_DECADE.search(text)) and "years" in wishes:
        step = 10 if said[0].startswith(("next", "following")) or "after" in said[0] else -10
        wishes["years"] = [year + step for year in wishes["years"]]
    elif said := words.LATELY.search(text):
        wishes["years"] = [today - (words.NUMBERS.get(said[1]) or int(said[1])), LAST_YEAR]
    elif said := words.VAGUE_AGE.search(text):
        is_new = bool(said["new"] or said["newer"]) != words.is_denied(text[: said.start()])
        is_relative = said["newer"] or said["older"]
        new, old = (
            (usual + 1, usual - 1)
            if is_relative
            else (today - tuning.recent_years, tuning.classic_until)
        )
        wishes["years"] = [new, LAST_YEAR] if is_new else [FIRST_YEAR, old]
    return text


def _service(text: str, wishes: Wishes, beside: Sequence[Film], tuning: WishTuning) -> str:
    if names := [found["known"] or found["other"] for found in words.SERVICE.finditer(text)]:
        wishes["services"] = names
    return words.SERVICE.sub(" ", text)


def _names(
    text: str, wishes: Wishes, graph: FilmGraph, tuning: WishTuning, is_name: Callable[[str], bool]
) -> None:
    wanted: dict[str, list[str]] = {"people": [], "origins": [], "genres": [], "themes": []}
    avoided: list[str] = []

    def note(kind: str, name: str, start: int, holds: bool = True) -> None:
        (avoided if words.is_denied(text[:start]) == holds else wanted[kind]).append(name)

    for start, name in _people(text, graph, tuning, is_name):
        note("people", name, start)
        text = text.replace(name, " " * len(name))
    for found in _ORIGIN.finditer(text):
        note("origins", _ORIGIN_NAMES[found[1]], found.start())
    for kind, name, holds, rule in words.NAMED:
        for found in rule.finditer(text):
            is_wanted = holds != words.is_dismissed(text[found.end() :])
            # "No romcoms" is no ban on comedies.
            if not (
                name == "comedy" and "rom" in found[0] and words.is_denied(text[: found.start()])
            ):
                note(kind, name, found.start(), is_wanted)

    genres = wanted["genres"]
    if genres and words.AS_WELL.search(text):
        genres = [*wishes.get("genres", []), *genres]
    if genres:
        wishes["any_genre"] = " or " in text and len(set(GENRES) & set(wanted["genres"])) > 1
    if wanted["themes"]:
        wishes["topic"] = wanted["themes"][0]
    said = {name for names in wanted.values() for name in names}
    avoided = [*(name for name in wishes.get("avoided", []) if name not in said), *avoided]
    lists: dict[_ListKey, list[str]] = {
        "genres": genres or wishes.get("genres", []),
        "origins": wanted["origins"] or wishes.get("origins", []),
        "people": wanted["people"] or wishes.get("people", []),
        "avoided": avoided,
    }
    for key, names in lists.items():
        wishes[key] = [n for n in dict.fromkeys(names) if key == "avoided" or n not in avoided]
        if not wishes[key]:
            del wishes[key]


def _people(
    text: str, graph: FilmGraph, tuning: WishTuning, is_name: Callable[[str], bool]
) -> list[tuple[int, str]]:
    """Full names anywhere, and a director's surname after "by", or alone if it is no other word."""
    tokens, people, end = [*re.finditer(r"[^\W\d_][\w.-]*(?<!\.)", text)][:80], [], 0
    for at, token in enumerate(tokens):
        for size in (3, 2, 1) if token.start() >= end else ():
            last = tokens[min(at + size, len(tokens)) - 1]
            name = text[token.start() : last.end()]
            if " " in name and not name.startswith("the "):
                films = graph.count(DIRECTOR, name) + graph.count(ACTOR, name)
            else:
                films = graph.count(SURNAME, name)
                is_known = films >= tuning.prolific and is_name(name) and not _ORIGIN.match(name)
                films *= is_known or text[: token.start()].endswith("by ")
            if films:
                people.append((token.start(), name))
                end = last.end()
                break
    return people
