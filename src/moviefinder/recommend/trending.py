"""TMDB's trending films, found in the catalogue or taken as they are."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from moviefinder.catalog.film import Film
from moviefinder.metadata.facts import TMDB_ID
from moviefinder.metadata.service import Metadata
from moviefinder.search.index import Index


@dataclass(frozen=True)
class Hot:
    """Each film's place in TMDB's list, from 0."""

    rows: dict[int, int] = field(default_factory=dict)
    outsiders: dict[Film, int] = field(default_factory=dict)
    """Films that the catalogue lacks."""
    is_whole: bool = True
    """False if a lookup failed."""

    @classmethod
    def of(
        cls, tmdb_ids: Sequence[int], index: Index, metadata: Metadata | None, most: int
    ) -> Self:
        """With `metadata`, the first `most` ids that the catalogue lacks are looked up."""
        catalog, rows, outsiders = index.catalog, {}, {}
        unknown: list[tuple[int, Film]] = []
        for place, tmdb_id in enumerate(tmdb_ids):
            film = catalog.by_tmdb_id(tmdb_id)
            if film and (row := catalog.row_of(film.film_id)) is not None:
                rows[row] = place
            elif metadata and len(unknown) < most:
                unknown.append((place, Film(f"{TMDB_ID}{tmdb_id}", "", tmdb_id=tmdb_id)))
        if not metadata or not unknown:
            return cls(rows)
        # One round for all, after which each film is in the cache.
        facts, problems = metadata.facts([stub for _, stub in unknown])
        for (place, stub), known in zip(unknown, facts, strict=True):
            if known["release_date"] and (film := metadata.film(stub.film_id)):
                if (row := _namesake(film, index)) is None:
                    outsiders[film] = place
                else:
                    rows[row] = place
        return cls(rows, outsiders, not problems)


def _namesake(film: Film, index: Index) -> int | None:
    """Many recent films are in the catalogue without a TMDB id."""
    for row in index.titles.rows(film.title):
        known = index.catalog.at(row)
        if film.year and abs((known.year or 0) - film.year) <= 1 and not known.tmdb_id:
            return row
    return None
