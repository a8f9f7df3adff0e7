"""Order the best films so that neighbours in the list differ."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.recommend.film_graph import title_stem
from moviefinder.search.documents import Floats

_WINDOW = 2
_SAME_STORY, _SAME_CHARACTERS = 0.75, 0.6
_SAME_CAST = 4
_SEQUEL = re.compile(r"\w.* (?:[2-9]|II|III|IV|VI{0,3}|Part (?:Two|Three))(?:$|:| \W)")
# As shares of the gap between the best film and the tenth.
_SAME_DIRECTOR, _STRAY_SEQUEL = 0.3, 0.6


@dataclass(frozen=True)
class Option:
    film: Film
    row: int | None
    """None for a film that only TMDB knows."""
    vector: Floats
    """Of its plot; zeros where that is unknown."""
    score: float = 0.0

    @cached_property
    def stem(self) -> str:
        return title_stem(self.film)

    @cached_property
    def people(self) -> frozenset[str]:
        return frozenset((*self.film.directors, *self.film.cast))


def are_kin(one: Option, other: Option) -> bool:
    """Whether the two look like parts of one series, or like a film and its remake."""
    if one.film.series and one.film.series == other.film.series:
        return True
    shared, likeness = len(one.people & other.people), float(one.vector @ other.vector)
    if one.stem == other.stem and (shared or likeness >= _SAME_CHARACTERS - 0.1):
        return True
    return likeness >= (_SAME_CHARACTERS if shared >= 2 else _SAME_STORY) or shared > _SAME_CAST


def varied(
    options: Sequence[Option], limit: int, seeds: Sequence[Option], same_genres: float
) -> list[Option]:
    """`options` has the best first. No three in a row hold two of a series, if that can be helped.

    `same_genres` is the cost of having a neighbour's genres. With a cost, a numbered sequel also
    loses ground, unless it follows one of the `seeds`.
    """
    if not options:
        return []
    gap = options[0].score - options[:10][-1].score or 1.0
    follows = [any(are_kin(option, seed) for seed in seeds) for option in options]
    scores = np.array([option.score / gap for option in options])
    if same_genres:
        is_sequel = [bool(_SEQUEL.match(option.film.title)) for option in options]
        scores -= _STRAY_SEQUEL * (np.array(is_sequel) & ~np.array(follows))

    def cost(at: int, before: int) -> float:
        one, other = options[at].film, options[before].film
        if are_kin(options[at], options[before]) or (follows[at] and follows[before]):
            return 1000
        genres = len({*one.genres} & {*other.genres}) / (len({*one.genres, *other.genres}) or 1)
        return same_genres * genres + _SAME_DIRECTOR * bool({*one.directors} & {*other.directors})

    left, chosen = np.argsort(-scores, kind="stable").tolist(), list[int]()
    while left and len(chosen) < limit:
        best, best_score = left[0], -np.inf
        for at in left:
            if scores[at] <= best_score:
                break
            score = scores[at] - sum(cost(at, before) for before in chosen[-_WINDOW:])
            if score > best_score:
                best, best_score = at, score
        chosen.append(best)
        left.remove(best)
    return [options[at] for at in chosen]
