"""The split of MovieLens on which the weights are learned and the benchmark is run."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from moviefinder.catalog.download import fetch_sources, pinned_files
from moviefinder.errors import CatalogError
from moviefinder.recommend.collaborative import Collaborative
from moviefinder.recommend.profile import Profile
from moviefinder.recommend.ratings import RATINGS_FILE, Ratings
from moviefinder.recommend.signals import Signals, Standing
from moviefinder.search.index import Index
from moviefinder.settings import Settings

TRAINING_SHARE = 0.8
FOLDS = 5


def public_file(name: str, settings: Settings, mirror: str | None = None) -> Path:
    """One of MovieLens's pinned files, downloaded if set-up has not done so."""
    files = [file for file in pinned_files() if file.path.endswith(f"/{name}")]
    base, timeout = mirror or settings.catalog.source_url, settings.catalog.download_timeout
    if not (found := fetch_sources(files, base, settings.home / "downloads", timeout)):
        raise CatalogError(f"Cannot download {name}. Name another copy with --mirror.")
    return found["movielens"][0]


def public_ratings(index: Index, settings: Settings, mirror: str | None = None) -> Ratings:
    if index.manifest.is_starter or not index.manifest.has_ratings:
        raise CatalogError("This needs the catalogue with MovieLens. Run `moviefinder setup`.")
    return Ratings.read(public_file(RATINGS_FILE, settings, mirror), index.catalog.items())


def split(ratings: Ratings, share: float = TRAINING_SHARE) -> tuple[Ratings, Ratings]:
    """Each person's earliest ratings, and the rest."""
    counts = np.bincount(ratings.people)
    places = np.arange(len(ratings.people)) - (np.cumsum(counts) - counts)[ratings.people]
    early = places < (counts * share).astype(int)[ratings.people]
    return ratings.only(early), ratings.only(~early)


def by_person(ratings: Ratings) -> dict[int, Ratings]:
    people, starts = np.unique(ratings.people, return_index=True)
    places = np.split(np.arange(len(ratings.people)), starts[1:])
    return dict(zip(people.tolist(), map(ratings.only, places), strict=True))


def folds(ratings: Ratings) -> Iterator[tuple[Ratings, Ratings]]:
    """The ratings of most people, and those of the others, who are new to a model of the first."""
    for fold in range(FOLDS):
        is_new = ratings.people % FOLDS == fold
        yield ratings.only(~is_new), ratings.only(is_new)


def profile_of(ratings: Ratings) -> Profile:
    """One person's ratings, as if marked one after another."""
    known = ratings.only(ratings.rows >= 0)
    return Profile(known.rows[::-1], known.values[::-1], np.arange(len(known.rows)))


def trained_on(ratings: Ratings, signals: Signals) -> Signals:
    """The signals with these ratings in place of all others, the catalogue's means included."""
    known, size = ratings.only(ratings.rows >= 0), len(signals.graph)
    counts = np.bincount(known.rows, minlength=size).astype(np.float32)
    stars = (np.bincount(known.rows, known.stars, size) / counts.clip(1)).astype(np.float32)
    model, standing = Collaborative.train(ratings), Standing.of_ratings(stars, counts)
    return replace(signals, collaborative=model, standing=standing)
