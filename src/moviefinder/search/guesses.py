"""Mix a language model's guesses into the ranking, each checked against its film's plot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, StringConstraints, TypeAdapter, ValidationError

from moviefinder.errors import InputError
from moviefinder.language.text import printable, shorten
from moviefinder.search.documents import Floats
from moviefinder.search.engine import Engine, Query, Ranking
from moviefinder.settings.advanced import GuessTuning
from moviefinder.titles.matcher import TitleMatcher

MOST_GUESSES = 30


class Guess(BaseModel):
    """A film that the description might be of."""

    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
    year: Annotated[int, Field(ge=1800, le=2200)] | None = None
    chance: Annotated[float, Field(ge=0, le=1)] | None = None


Guesses = Annotated[list[Guess], Field(max_length=MOST_GUESSES)]
_GUESSES = TypeAdapter[list[Guess]](Guesses)


def checked_guesses(given: object) -> list[Guess]:
    try:
        return _GUESSES.validate_python(given or [])
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f" {p + 1 if isinstance(p, int) else p}" for p in first["loc"])
        raise InputError(
            f"Guess{place or 'es'}: {first['msg']}. Give a list such as "
            '[{"title": "Phantasm", "year": 1979, "chance": 0.6}], with chances from 0 to 1.'
        ) from error


def search_with(
    engine: Engine, matcher: TitleMatcher, query: Query, guesses: Sequence[Guess], depth: int
) -> Ranking:
    tuning = engine.settings.advanced.guesses
    chances, unknown = resolved(guesses, matcher, tuning)
    ranking = engine.search(replace(query, include=[*query.include, *chances]), depth)
    ranked = dict(zip(ranking.rows.tolist(), ranking.confidences.tolist(), strict=True))
    rows = {engine.index.catalog.row_of(film_id): chance for film_id, chance in chances.items()}
    # A guess that the filters or the user ruled out is not among the ranked.
    picks = checked({row: rows[row] for row in ranked.keys() & rows.keys()}, ranked, tuning)
    unpicked = max(1 - sum(ranked[row] for row in picks), 1e-6)
    rest = min((1 - sum(picks.values())) / unpicked, 1.0)
    mixed = np.array([picks.get(row, rest * own) for row, own in ranked.items()], np.float32)
    order = np.argsort(-mixed, kind="stable")
    return replace(
        ranking,
        rows=ranking.rows[order],
        confidences=mixed[order],
        is_description=ranking.is_description or max(picks.values(), default=0) >= tuning.likely,
        notices=(*ranking.notices, *(unverified(each.title, each.year) for each in unknown[:1])),
    )


def resolved(
    guesses: Sequence[Guess], matcher: TitleMatcher, tuning: GuessTuning
) -> tuple[dict[str, float], list[Guess]]:
    """The chance of each film by id, and the likely guesses that the catalogue lacks."""
    chances: dict[str, float] = {}
    unknown = []
    for place, guess in enumerate(guesses):
        chance = tuning.unstated / 2**place if guess.chance is None else guess.chance
        film = matcher.match(guess.title, guess.year).film
        if film and abs((film.year or 0) - (guess.year or film.year or 0)) <= tuning.years_apart:
            chances.setdefault(film.film_id, chance)
        elif chance >= tuning.likely:
            unknown.append(guess)
    return chances, unknown


def checked(
    guessed: Mapping[Any, float], ranked: Mapping[Any, float], tuning: GuessTuning
) -> dict[Any, float]:
    """Each guess's probability, given what the ranker makes of its plot."""
    odds = np.exp(features(guessed, ranked, tuning) @ tuning.weights)
    return dict(zip(guessed, (odds / (1 + odds.sum())).tolist(), strict=True))


def features(
    guessed: Mapping[Any, float], ranked: Mapping[Any, float], tuning: GuessTuning
) -> Floats:
    """A row a guess. If no plot fits any of them, the model has misread the description."""
    chances = np.clip([*guessed.values()], 0.005, 0.99)
    left = max(1 - sum(ranked.get(key, 0) for key in guessed), 1e-3)
    fits = np.log(np.maximum([ranked.get(key, tuning.unranked) for key in guessed], 1e-9) / left)
    poor = np.minimum(fits - np.log(tuning.poor_fit), 0)
    columns = (1, np.log(chances / (1 - chances)), fits, poor, poor.max(initial=-np.inf))
    return np.stack(np.broadcast_arrays(*columns), 1, dtype=np.float32)


def unverified(title: str, year: int | None) -> str:
    label = shorten(printable(title), 100) + f" ({year})" * bool(year)
    return (
        f'The model suggests "{label}", which I cannot find or verify. '
        "It may be a series, or may not exist."
    )
