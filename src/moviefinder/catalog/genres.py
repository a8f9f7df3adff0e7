"""The catalogue's twenty genres, and how the sources' many labels map to them."""

import re
from collections.abc import Iterable
from functools import lru_cache

_PATTERNS = {
    "action": r"action|martial arts|superhero|kung fu|wuxia",
    "adventure": r"adventure|swashbuckler",
    "animation": r"animat|anime|cartoon",
    "biography": r"biograph|biopic",
    "comedy": r"comed|parody|satir|slapstick|screwball|mockumentary",
    "crime": r"crime|gangster|heist|noir|caper",
    "documentary": r"(?<!pseudo-)documentary|concert",
    "drama": r"drama",
    "family": r"family(?! drama)|children",
    "fantasy": r"fantasy|fairy tale|sorcery",
    "history": r"histor(?!ical f[ai])",
    "horror": r"horror|slasher|zombie|splatter",
    "musical": r"musical",
    "mystery": r"mystery|detective|whodunit",
    "romance": r"roman(ce|tic)",
    "science fiction": r"science.fiction|sci-fi|cyberpunk|dystopi|space opera",
    "sport": r"sport|boxing|baseball",
    "thriller": r"thriller|suspense",
    "war": r"(?<!cold )\bwar\b",
    "western": r"western",
}
GENRES = tuple(_PATTERNS)
# Fine genres that borrow a plain one's name.
_BORROWED = re.compile(
    r"(?:space|neo|contemporary|science.fiction|acid|weird)[ -]western|pseudo.documentary"
    r"|live.action(?:[ /-]+(?:and |computer.)?animat\w+)?"
)
_PLAIN = {
    **{genre: genre for genre in GENRES},
    "animated": "animation",
    "sci-fi": "science fiction",
    "sports": "sport",
    "children": "family",
    "historical": "history",
    "biographical": "biography",
}
_PORNOGRAPHIC = re.compile(r"(?<!softcore )(?<!torture )\bporn|^adult( film)?$|hardcore|hentai")


@lru_cache(maxsize=8192)
def _genres_of_label(label: str) -> frozenset[str]:
    label = _BORROWED.sub("", label)
    return frozenset(genre for genre, pattern in _PATTERNS.items() if re.search(pattern, label))


def genres_of(labels: Iterable[str]) -> tuple[str, ...]:
    found = {genre for label in labels for genre in _genres_of_label(label.lower())}
    return tuple(genre for genre in GENRES if genre in found)


def plain_genre(label: str) -> str | None:
    """The genre, if the label names it and nothing finer."""
    return _PLAIN.get(label.lower().removesuffix(" film"))


def is_pornographic(labels: Iterable[str]) -> bool:
    return any(_PORNOGRAPHIC.search(label.lower()) for label in labels)
