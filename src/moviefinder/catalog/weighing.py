"""Weigh the sources' labels of a film into its genres. `scripts/train-genres` fits the weights."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

from moviefinder.catalog.genres import GENRES, genres_of, plain_genre
from moviefinder.catalog.joining import Draft
from moviefinder.catalog.leads import read_lead

WEIGHTS = Path(__file__).with_name("genres.json")
_SOURCES = ("cmu", "us-films", "wikidata")
# The log odds that a genre needs: if a source implies it; if it would be glaring when wrong; if no
# source does; and if MovieLens leaves it out, which is seldom wrong but names few genres a film.
_IMPLIED, _IMPLIED_GLARING, _UNSAID, _AGAINST_MOVIELENS = -1.5, -0.5, 0.0, 1.0
GLARING = ("animation", "documentary", "horror", "musical", "western")


def evidence_of(draft: Draft) -> list[str]:
    """Which sources but MovieLens speak, the genres that each names or implies, and all labels."""
    kind = read_lead(draft.first("lead") or "").kind.lower()
    said = {source: [*draft.of(source).tags] for source in _SOURCES}
    said["lead"] = [kind] * bool(genres_of([kind]))
    found = ["always", *(f"word {word}" for word in re.findall(r"[a-z]+", kind))]
    for source, labels in said.items():
        found += [source] * bool(labels)
        found += [f"{source} implies {genre}" for genre in genres_of(labels)]
        found += [f"{source} names {genre}" for genre in map(plain_genre, labels) if genre]
        found += [f"label {each.lower().removesuffix(' film')}" for each in labels if each != kind]
    return [*dict.fromkeys(found)]


def weighed_genres(draft: Draft) -> tuple[str, ...]:
    """A genre that MovieLens does not use has no weights, and needs a third of the sources."""
    weights, evidence, odds = _weights(), evidence_of(draft), Counter[str]()
    for name in evidence:
        odds.update(weights.get(name, {}))
    implied = {name.partition(" implies ")[2] for name in evidence}
    rated = genres_of(draft.of("movielens").tags)

    def holds(genre: str) -> bool:
        if genre in rated or genre not in weights["always"]:
            votes = sum(name.endswith(f" implies {genre}") for name in evidence)
            return genre in rated or votes * 3 >= len({*evidence} & {*_SOURCES, "lead"}) > 0
        if rated or genre not in implied:
            return odds[genre] >= (_AGAINST_MOVIELENS if rated else _UNSAID)
        return odds[genre] >= (_IMPLIED_GLARING if genre in GLARING else _IMPLIED)

    return tuple(filter(holds, GENRES)) if implied - {""} or rated else ()


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))
