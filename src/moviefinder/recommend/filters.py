"""Which films meet the wishes, by the catalogue's facts and then by live ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.catalog.film import Film
from moviefinder.metadata.facts import Facts
from moviefinder.recommend.audience import FAMILY, audience_of, suits_children
from moviefinder.recommend.film_graph import ACTOR, DIRECTOR, ORIGIN, SURNAME, THEME, FilmGraph
from moviefinder.recommend.wishes import Wishes
from moviefinder.search.documents import TRAITS, Floats, Ints, traits_of

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class FilmColumns:
    """Films as columns."""

    graph: FilmGraph
    years: Ints
    traits: NDArray[np.int8]
    ratings: Floats | None
    """Out of 10, and 0 where unknown; None if no film has one."""

    @classmethod
    def of(cls, films: Sequence[Film]) -> Self:
        years = np.array([film.year or 0 for film in films], int)
        traits = np.array([traits_of(film) for film in films], np.int8).reshape(-1, len(TRAITS))
        return cls(FilmGraph.of(films), years, traits, None)

    def meeting(self, wishes: Wishes) -> Mask:
        """The wishes about plain facts. A film whose fact is unknown does not meet one."""
        fits = np.ones(len(self.years), bool)
        if genres := [self._having(name) for name in wishes.get("genres", [])]:
            fits &= np.any(genres, 0) if wishes.get("any_genre") else np.all(genres, 0)
        if origins := [self._having(name) for name in wishes.get("origins", [])]:
            fits &= np.any(origins, 0)
        for name in wishes.get("people", []):
            fits &= self._having(name)
        for name in wishes.get("avoided", []):
            fits &= (
                self.traits[:, TRAITS.index(name)] == 0 if name in TRAITS else ~self._having(name)
            )
        for limits, column in (
            (wishes.get("years"), self.years),
            (wishes.get("minutes"), self.graph.runtimes),
        ):
            if limits:
                fits &= (column >= max(limits[0], 1)) & (column <= limits[1])
        if "min_rating" in wishes and self.ratings is not None:
            fits &= self.ratings >= np.float32(wishes["min_rating"])
        return fits

    def _having(self, name: str) -> Mask:
        if name in TRAITS:
            return np.asarray(self.traits[:, TRAITS.index(name)] > 0)
        kinds = (ORIGIN,) if name[0].isupper() else (DIRECTOR, ACTOR, SURNAME, THEME)
        return np.asarray(np.any([self.graph.having(kind, name) for kind in kinds], 0))


def needs_live_facts(wishes: Wishes) -> bool:
    return any(wishes.get(key) for key in ("services", "family", "min_rating", "minutes"))


def meets_live(wishes: Wishes, film: Film, facts: Facts, region: str, is_listed: bool) -> bool:
    """By the facts that will be shown, so that none of them contradicts a wish."""
    offered = [name.lower() for name in facts["watch"]["stream"]] if facts["watch"] else []
    # "Paramount+ Amazon Channel" is not part of Amazon's own service.
    names = [f" {name.replace('+', ' ').replace(' amazon channel', '')} " for name in offered]
    services = [f" {service.rstrip('+')} " for service in wishes.get("services", [])]
    shortest, longest = wishes.get("minutes", (0, 0))
    rating = facts["age_rating"]
    is_gentle = is_listed or audience_of(film) <= FAMILY  # A listed film has passed by its age.
    is_gentle = suits_children(rating, region, wishes.get("age")) if rating else is_gentle
    return (
        (not services or any(service in name for service in services for name in names))
        and (not longest or shortest <= (facts["runtime"] or 0) <= longest)
        and (facts["rating"] or 0) >= wishes.get("min_rating", 0)
        and (is_gentle or not wishes.get("family"))
    )
