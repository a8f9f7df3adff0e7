"""Descriptions with known answers, and the variations of them that training uses."""

import gzip
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from moviefinder.catalog.film import Film
from moviefinder.errors import InputError
from moviefinder.language.text import sentences
from moviefinder.search.documents import TRAITS, traits_of

_DENIALS = {
    "animation": ("not animated", "it wasn't a cartoon"),
    "black-and-white": ("not black and white",),
    "horror": ("not a horror film", "it wasn't scary"),
    "comedy": ("not a comedy", "it wasn't funny"),
    "science fiction": ("not sci-fi",),
    "family": ("not for kids",),
    "musical": ("not a musical",),
    "documentary": ("not a documentary",),
    "English": ("not in English",),
    "United States": ("not American",),
}
_DENYING_SHARE, _CARELESS_SHARE = 0.2, 0.15


@dataclass(frozen=True)
class Example:
    text: str
    row: int
    """The answer's place in the catalogue, or -1."""
    is_post: bool = True
    """False for a written-to-order description, which says nothing of what people ask about."""


def read_rows(path: Path, *needed: str) -> list[dict[str, Any]]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            rows = [json.loads(line) for line in lines if line.strip()]
        return [{**row, **{name: row[name] for name in needed}} for row in rows]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"Cannot read {path} as JSON Lines with {', '.join(needed)}: {error!r}."
        ) from error


def read_examples(path: Path, rows: dict[str, int], is_post: bool = True) -> list[Example]:
    return [
        Example(row["text"], rows.get(row["answer"], -1), is_post)
        for row in read_rows(path, "text", "answer")
    ]


def shortened(text: str, chance: random.Random) -> str:
    """The post's heading, a few of its sentences, or both."""
    heading, *body = sentences(text) or [""]
    style = chance.random()
    if not body or (style < 0.35 and len(heading) > 50):
        return heading
    start = chance.randrange(len(body))
    return "\n".join([heading] * (style < 0.8) + body[start : start + chance.randint(1, 3)])


def varied(example: Example, films: Sequence[Film], chance: random.Random) -> Example:
    """A shortened post, now and then with a name, a piece of the title or a denial."""
    text, style = shortened(example.text, chance), chance.random()
    if example.row >= 0:
        film = films[example.row]
        title = film.title.split()
        if style < 0.07 and film.cast:
            text += f" with {chance.choice(film.cast[:3])}"
        elif style < 0.11 and title:
            text += f", {max(title, key=len).lower()} in the title"
        elif style < 0.15 and len(title) > 2:
            del title[chance.randrange(len(title))]
            text = " ".join(title).lower()
    if chance.random() < _DENYING_SHARE:
        film = films[example.row] if example.row >= 0 else chance.choice(films)
        text += f". {denial(film, chance)}"
    return replace(example, text=text)


def denial(film: Film, chance: random.Random) -> str:
    """Something that the film is not, but for the mistakes that people make."""
    traits = dict(zip(TRAITS, traits_of(film), strict=True))
    is_careless = chance.random() < _CARELESS_SHARE
    names = [name for name in _DENIALS if traits[name] <= 0 or is_careless]
    return chance.choice(_DENIALS[chance.choice(names or [*_DENIALS])])
