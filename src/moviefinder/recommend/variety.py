"""Order the best films so that neighbours in the list differ."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.recommend.film_graph import title_stem
from moviefinder.search.documents import Floats, main_language
from moviefinder.settings.advanced import VarietyTuning

_SEQUEL = re.compile(r"\w.* (?:[2-9]|II|III|IV|VI{0,3}|Part (?:Two|Three))(?:$|:| \W)")
_LAST_RESORT = 1000  # Above any sum of the other costs.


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


def are_kin(one: Option, other: Option, tuning: VarietyTuning) -> bool:
    """Whether the two look like parts of one series, or like a film and its remake."""
    if one.film.series and one.film.series == other.film.series:
        return True
    shared, likeness = len(one.people & other.people), float(one.vector @ other.vector)
    if one.stem == other.stem and (shared or likeness >= tuning.kin_plot_with_title):
        return True
    least = tuning.kin_plot_with_people if shared >= tuning.kin_some_people else tuning.kin_plot
    return likeness >= least or shared >= tuning.kin_many_people


def _clash(film: Film, seed: Film, tuning: VarietyTuning) -> float:
    """Plots can agree where tones, languages and ratings do not."""
    tones = {*film.genres} ^ {*seed.genres} if film.genres and seed.genres else set()
    language = main_language(seed)
    is_foreign = language not in (None, "English", main_language(film))
    poor_under = min(tuning.poor_stars, (seed.rating or 0) - tuning.poor_margin)
    is_poor = (film.rating or tuning.poor_stars) < poor_under
    return (
        sum(tuning.tones.get(genre, 0) for genre in tones)
        + tuning.other_language * is_foreign
        + tuning.poor * is_poor
    )


def varied(
    options: Sequence[Option],
    limit: int,
    seeds: Sequence[Option],
    same_genres: float,
    tuning: VarietyTuning,
) -> list[Option]:
    """`options` has the best first. No two of a series come close together, if that can be helped.

    `same_genres` is the cost of having a neighbour's genres and decade. With a cost, a numbered
    sequel also loses ground, unless it follows one of the `seeds`.
    """
    if not options:
        return []
    # From the second, since a sequel is often far ahead of all others.
    gap = options[:2][-1].score - options[: tuning.gap_to][-1].score or 1.0
    follows = [any(are_kin(option, seed, tuning) for seed in seeds) for option in options]
    scores = np.array([option.score / gap for option in options])
    if same_genres:
        is_sequel = [bool(_SEQUEL.match(option.film.title)) for option in options]
        scores -= tuning.stray_sequel * (np.array(is_sequel) & ~np.array(follows))
    if seeds:
        clashes = [
            min(_clash(option.film, seed.film, tuning) for seed in seeds) for option in options
        ]
        scores -= np.where(follows, 0, clashes)

    def cost(at: int, before: int) -> float:
        one, other = options[at].film, options[before].film
        if are_kin(options[at], options[before], tuning) or (follows[at] and follows[before]):
            return _LAST_RESORT
        genres = len({*one.genres} & {*other.genres}) / (len({*one.genres, *other.genres}) or 1)
        era = not seeds and (one.year or 0) // 10 == (other.year or 0) // 10
        director = bool({*one.directors} & {*other.directors})
        return same_genres * (genres + era * tuning.same_decade) + tuning.same_director * director

    left, chosen = np.argsort(-scores, kind="stable").tolist(), list[int]()
    while left and len(chosen) < limit:
        best, best_score = left[0], -np.inf
        for at in left:
            if scores[at] <= best_score:
                break
            score = scores[at] - sum(cost(at, before) for before in chosen[-tuning.window :])
            if score > best_score:
                best, best_score = at, score
        chosen.append(best)
        left.remove(best)
    return [options[at] for at in chosen]
