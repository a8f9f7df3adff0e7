"""Order the best films so that neighbours in the list differ."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.recommend.film_graph import title_stem
from moviefinder.search.documents import Floats, main_language

_WINDOW = 2
_SAME_STORY, _SAME_CHARACTERS, _SAME_WORLD = 0.75, 0.6, 0.4
_SAME_CAST = 4
_POOR_STARS = 3.1
_SEQUEL = re.compile(r"\w.* (?:[2-9]|II|III|IV|VI{0,3}|Part (?:Two|Three))(?:$|:| \W)")
# As shares of the gap between the second film and the twentieth.
_SAME_DIRECTOR, _STRAY_SEQUEL, _OTHER_LANGUAGE, _POOR = 0.3, 0.6, 0.4, 0.6
# Plots can agree where tones do not, so it costs to have one of these and the seed not, or back.
_TONES = {"documentary": 1.5, "horror": 0.8, "comedy": 0.8, "animation": 0.5, "family": 0.4}
_TONES |= {"action": 0.4, "war": 0.4, "western": 0.4}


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
    if one.stem == other.stem and (shared or likeness >= _SAME_WORLD):
        return True
    return likeness >= (_SAME_CHARACTERS if shared >= 2 else _SAME_STORY) or shared > _SAME_CAST


def _clash(film: Film, seed: Film) -> float:
    tones = {*film.genres} ^ {*seed.genres} if film.genres and seed.genres else set()
    language = main_language(seed)
    is_foreign = language not in (None, "English", main_language(film))
    is_poor = (film.rating or _POOR_STARS) < min(_POOR_STARS, (seed.rating or 0) - 0.5)
    return (
        sum(_TONES.get(genre, 0) for genre in tones)
        + _OTHER_LANGUAGE * is_foreign
        + _POOR * is_poor
    )


def varied(
    options: Sequence[Option], limit: int, seeds: Sequence[Option], same_genres: float
) -> list[Option]:
    """`options` has the best first. No three in a row hold two of a series, if that can be helped.

    `same_genres` is the cost of having a neighbour's genres and decade. With a cost, a numbered
    sequel also loses ground, unless it follows one of the `seeds`.
    """
    if not options:
        return []
    # From the second, since a sequel is often far ahead of all others.
    gap = options[:2][-1].score - options[:20][-1].score or 1.0
    follows = [any(are_kin(option, seed) for seed in seeds) for option in options]
    scores = np.array([option.score / gap for option in options])
    if same_genres:
        is_sequel = [bool(_SEQUEL.match(option.film.title)) for option in options]
        scores -= _STRAY_SEQUEL * (np.array(is_sequel) & ~np.array(follows))
    if seeds:
        clashes = [min(_clash(option.film, seed.film) for seed in seeds) for option in options]
        scores -= np.where(follows, 0, clashes)

    def cost(at: int, before: int) -> float:
        one, other = options[at].film, options[before].film
        if are_kin(options[at], options[before]) or (follows[at] and follows[before]):
            return 1000
        genres = len({*one.genres} & {*other.genres}) / (len({*one.genres, *other.genres}) or 1)
        era = not seeds and (one.year or 0) // 10 == (other.year or 0) // 10
        return same_genres * (genres + era / 2) + _SAME_DIRECTOR * bool(
            {*one.directors} & {*other.directors}
        )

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
