"""What someone is in the mood for, and how a reply words it."""

from typing import NamedTuple

from typing_extensions import TypedDict

from moviefinder.language.text import join_words
from moviefinder.recommend.tones import INTENSITIES, MOODS

FIRST_YEAR, LAST_YEAR, LONGEST = 1, 9999, 9999
MOOD_OF_GENRE = {
    "comedy": "funny",
    "horror": "scary",
    "romance": "romantic",
    "thriller": "tense",
    "action": "exciting",
    "fantasy": "magical",
}


class Sense(NamedTuple):
    """What some words ask for, as the reader takes them. datasets/messages lists the kinds."""

    kind: str
    words: str


class Wishes(TypedDict, total=False):
    """Plain JSON. A key that is absent asks for nothing."""

    genres: list[str]
    """Members of `documents.TRAITS`. All must hold, or with `any_genre` one."""
    any_genre: bool
    origins: list[str]
    """Languages and countries, of which one must hold."""
    people: list[str]
    topic: str
    avoided: list[str]
    """Genres, origins, people, subjects and moods."""
    moods: list[str]
    most: dict[str, int]
    """The highest level allowed, for some of `tones.INTENSITIES`."""
    years: list[int]
    minutes: list[int]
    min_rating: float
    """Out of 10."""
    family: bool
    age: int
    """Of the youngest viewer, if `family` holds."""
    services: list[str]


def describe(wishes: Wishes) -> str:
    """The wishes in a few words, so that the user sees what was understood."""
    first, last = wishes.get("years", (FIRST_YEAR, LAST_YEAR))
    shortest, longest = wishes.get("minutes", (1, LONGEST))
    implied = [MOOD_OF_GENRE.get(name) for name in wishes.get("genres", [])]
    audience = f"for age {wishes['age']}" if "age" in wishes else "family-friendly"
    parts = [
        *(MOODS.get(name, name) for name in wishes.get("moods", []) if name not in implied),
        join_words(wishes.get("genres", []), "or" if wishes.get("any_genre") else "and"),
        join_words(wishes.get("origins", []), "or"),
        *(name.title() for name in wishes.get("people", [])),
        f"about {wishes['topic']}" if "topic" in wishes else "",
        *(f"not {MOODS.get(name, name)}" for name in wishes.get("avoided", [])),
        *(
            f"{'little' if most else 'no'} {INTENSITIES[name]}"
            for name, most in wishes.get("most", {}).items()
        ),
        " ".join([f"from {first}"] * (first > FIRST_YEAR) + [f"up to {last}"] * (last < LAST_YEAR)),
        f"at least {shortest} minutes" * (shortest > 1),
        f"at most {longest} minutes" * (longest < LONGEST),
        f"rated {wishes['min_rating']:g}/10 or more" if "min_rating" in wishes else "",
        audience * wishes.get("family", False),
        f"on {join_words(wishes['services'], 'or').title()}" if "services" in wishes else "",
    ]
    return ", ".join(filter(None, parts))
