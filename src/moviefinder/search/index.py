"""One generation of the index, open for reading."""

import weakref
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

import numpy as np

from moviefinder.catalog.storage import Catalog
from moviefinder.errors import CatalogError
from moviefinder.search.documents import Documents, map_array
from moviefinder.search.generations import REBUILD, Manifest
from moviefinder.search.profiles import Profiles
from moviefinder.search.ranker import Ranker
from moviefinder.search.store import Searchable, open_store
from moviefinder.search.weights import Weights
from moviefinder.settings import Settings
from moviefinder.titles.table import TitleTable


def load_ranker(folder: Path, has_ratings: bool) -> Ranker:
    """The index keeps the weights that it was built with, so an upgrade never spoils it."""
    return Ranker(
        Weights.mapped(folder / "weights"),
        Documents.load(folder),
        Profiles.load(folder),
        map_array(folder / "recalled.npy"),
        has_ratings,
    )


class Index:
    """Every file is opened at once, so that it goes on working after its folder is replaced."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder: Path | None = folder
        self.manifest = Manifest.load(folder)
        self.manifest.check_against(settings)
        try:
            self.ranker = load_ranker(folder, self.manifest.has_ratings)
            self.titles = TitleTable.load(folder)
        except (OSError, ValueError, EOFError) as error:
            raise CatalogError(f"The index in {folder} is damaged ({error}). {REBUILD}") from error
        with ExitStack() as opened:
            self.catalog = opened.enter_context(Catalog(folder / "films.sqlite"))
            self.showable = np.ones(len(self.ranker.documents), bool)
            """By row, whether the film is still in the catalogue and may be shown."""
            self.showable[self.catalog.retired_rows()] = False
            if not settings.catalog.include_adult:
                self.showable &= ~self.ranker.documents.adult
            self.store: Searchable = opened.enter_context(
                closing(open_store(settings, folder, self.manifest.collection))
            )
            if not self.manifest.collection and self.store.count() != self.manifest.films:
                raise CatalogError(f"The index in {folder} has lost films. {REBUILD}")
            self._close = weakref.finalize(self, opened.pop_all().close)

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
