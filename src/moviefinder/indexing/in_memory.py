"""An index of a few films that touches no disk."""

from collections.abc import Sequence

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.catalog.storage import Catalog
from moviefinder.indexing.writing import analyse, shipped_weights
from moviefinder.search.generations import Manifest
from moviefinder.search.index import Index
from moviefinder.search.profiles import recalled_vectors
from moviefinder.search.ranker import Ranker
from moviefinder.search.store import Filters, Vectors
from moviefinder.settings import Settings
from moviefinder.titles.table import TitleTable


class MemoryIndex(Index):
    def __init__(self, films: Sequence[Film], settings: Settings) -> None:
        weights = shipped_weights(settings)
        self.folder = None
        self.manifest = Manifest(False, len(films), False, weights.fingerprint, "static", "dot", "")
        self.ranker = Ranker(weights, *analyse(films, weights), recalled_vectors(weights), False)
        self.catalog = Catalog.in_memory(films)
        self.titles = TitleTable.of(self.catalog.names())
        self.showable = np.ones(len(films), bool)
        self.store = _EveryFilm(films)

    def close(self) -> None:
        """There is nothing to let go of."""


class _EveryFilm:
    """So few films need no first stage: the ranker reads them all."""

    def __init__(self, films: Sequence[Film]) -> None:
        self._films = films

    def search(self, query: Vectors, limit: int, filters: Filters) -> tuple[list[int], list[int]]:
        return [row for row, film in enumerate(self._films) if filters.allow(film)], []

    def count(self) -> int:
        return len(self._films)
