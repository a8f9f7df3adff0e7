"""Gather the films, from the starter alone or from the public sources too, and index them."""

from functools import partial
from typing import TypedDict

from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.search.generations import build_lock, current_folder
from moviefinder.search.index import Index
from moviefinder.settings import Settings


class SetupReport(TypedDict):
    films: int
    starter: bool
    sources: list[str]
    coverage: dict[str, float]


def set_up(
    settings: Settings,
    starter: bool = False,
    mirror: str | None = None,
    progress: Progress = SILENT,
) -> SetupReport:
    """Build a new index. The one before goes on working until this one is whole."""
    # Imported here so that opening an index stays quick.
    from moviefinder.catalog.download import fetch_sources, pinned_files
    from moviefinder.catalog.merge import coverage, merge_sources
    from moviefinder.catalog.starter import starter_films
    from moviefinder.indexing.own_films import with_own_films
    from moviefinder.indexing.refresh.store import with_refreshed
    from moviefinder.indexing.writing import build_index, shipped_weights
    from moviefinder.recommend.sources import write_models

    films: list[Film] = starter_films()
    sources = {}
    with build_lock(settings, progress):
        if not starter:
            wanted = [
                file
                for file in pinned_files()
                if settings.catalog.use_movielens or file.source not in ("movielens", "credits")
            ]
            base, timeout = mirror or settings.catalog.source_url, settings.catalog.download_timeout
            try:
                sources = fetch_sources(
                    wanted, base, settings.home / "downloads", timeout, progress
                )
            except OSError as error:
                raise CatalogError(
                    f"Cannot save the downloads in {settings.home}: {error.strerror}. "
                    "Make room on the disk, and run `moviefinder setup` again."
                ) from error
            films = merge_sources(sources, films, shipped_weights(settings).asked_slots, progress)
        films = with_own_films(settings, with_refreshed(settings, films))
        models = partial(write_models, films, sources.get("movielens", []))
        build_index(settings, films, starter, progress, also=[models])
    return SetupReport(
        films=len(films), starter=starter, sources=sorted(sources), coverage=coverage(films)
    )


def open_index(settings: Settings) -> Index:
    """The current index; the starter is built first if there is none."""
    while True:
        if (folder := current_folder(settings)) is None:
            with build_lock(settings):
                if current_folder(settings) is None:
                    set_up(settings, starter=True)
            continue
        try:
            return Index(folder, settings)
        except CatalogError:
            if current_folder(settings) == folder:  # Otherwise it was replaced while being opened.
                raise
