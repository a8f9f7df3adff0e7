"""What the search needs of a vector store."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from filelock import FileLock

from moviefinder.catalog.film import Film
from moviefinder.catalog.genres import GENRES, genres_of
from moviefinder.catalog.origins import ORIGINS, standard_name
from moviefinder.errors import CatalogError, InputError
from moviefinder.search.documents import LANGUAGE_GROUPS, Floats, Ints, main_language
from moviefinder.search.places import DOCUMENTDB, SERVER, ClusterPart, store_of
from moviefinder.settings import Settings


class Vectors(NamedTuple):
    dense: Floats
    """Empty in a query that is to use the sparse vector alone."""
    terms: Ints
    values: Floats
    """The sparse vector's value for each of `terms`."""


class Point(NamedTuple):
    row: int
    vectors: Vectors
    payload: dict[str, Any]


@dataclass(frozen=True)
class Filters:
    """Hard limits. A film whose year, genre or language is unknown fails a limit on it."""

    year_from: int | None = None
    year_to: int | None = None
    genre: str | None = None
    language: str | None = None

    @classmethod
    def checked(
        cls, year_from: int | None, year_to: int | None, genre: str | None, language: str | None
    ) -> "Filters":
        """Filters from a user's spelling of them."""
        if any(year is not None and not 1800 <= year <= 2200 for year in (year_from, year_to)):
            raise InputError("Give a year in four digits, such as 1994.")
        if year_from and year_to and year_from > year_to:
            raise InputError(f"The first year, {year_from}, is after the last, {year_to}.")
        if genre and not genres_of([genre]):
            raise InputError(f"Unknown genre {genre!r}. The genres are: {', '.join(GENRES)}.")
        spoken = standard_name(language.strip().title()) if language else None
        languages = sorted(
            {origin.language for origin in ORIGINS if origin.language}.union(
                *LANGUAGE_GROUPS.values()
            )
        )
        if spoken and spoken not in languages:
            raise InputError(f"Unknown language {language!r}. Use one of: {', '.join(languages)}.")
        return cls(year_from, year_to, genres_of([genre])[0] if genre else None, spoken)

    @property
    def keywords(self) -> dict[str, str]:
        wanted = {"genres": self.genre, "languages": self.language}
        return {key: value for key, value in wanted.items() if value}

    @property
    def has_years(self) -> bool:
        return bool(self.year_from or self.year_to)

    def allow(self, film: Film) -> bool:
        facts = payload_of(film)
        in_years = (self.year_from or 1) <= (film.year or 0) <= (self.year_to or 9999)
        matches = all(value in facts[key] for key, value in self.keywords.items())
        return matches and (in_years or not self.has_years)


NO_FILTERS = Filters()
PAYLOAD_KINDS = {"year": "integer", "genres": "keyword", "languages": "keyword"}


def payload_of(film: Film) -> dict[str, Any]:
    languages = {*film.languages, *filter(None, [main_language(film)])}
    return {"year": film.year, "genres": list(film.genres), "languages": sorted(languages)}


class Searchable(Protocol):
    def search(self, query: Vectors, limit: int, filters: Filters) -> tuple[list[int], list[int]]:
        """The best rows by the dense vector and by the sparse one."""

    def count(self) -> int: ...


class VectorStore(Searchable, Protocol):
    """Points are numbered by catalogue row. Every failure is a `CatalogError`."""

    def create(self, dimensions: int) -> None: ...

    def upsert(self, points: Sequence[Point]) -> None: ...

    def delete(self, rows: Sequence[int]) -> None: ...

    def finish(self, optimise: bool) -> None:
        """Make the writes durable."""

    def destroy(self) -> None:
        """Delete whatever is kept outside the index's folder."""

    def close(self) -> None: ...


class DenseUnavailable(CatalogError):
    """The store could still search by the sparse vector alone."""


def open_store(settings: Settings, folder: Path, collection: str) -> VectorStore:
    if store_of(collection) == SERVER:
        from moviefinder.search.store_server import ServerStore

        return ServerStore.connect(settings.qdrant, collection)
    if store_of(collection) == DOCUMENTDB:
        try:
            from moviefinder.search.store_documentdb import DocumentDbStore
        except ImportError:
            raise CatalogError(
                "DocumentDB needs the documentdb extra. Install moviefinder with it, or set "
                "documentdb.enabled to false."
            ) from None
        return DocumentDbStore(settings, folder / "qdrant", ClusterPart.named(collection))
    from moviefinder.search.store_edge import EdgeStore

    return EdgeStore(settings.qdrant, folder / "qdrant")


def shard_lock(generation: Path) -> AbstractContextManager[object]:
    """Qdrant Edge rewrites files as it opens and closes a shard, even one that it only reads."""
    return FileLock(generation.with_name("shard.lock"), is_singleton=True)
