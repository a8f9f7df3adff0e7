"""Write a new generation of the index, from nothing or from the one before."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.catalog.storage import Catalog, append_films, remove_films, write_catalog
from moviefinder.errors import CatalogError
from moviefinder.indexing.editions import stamp
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.search.documents import Documents
from moviefinder.search.encoders import encoder_identity, film_text, open_encoder
from moviefinder.search.generations import (
    Manifest,
    build_lock,
    built_collection,
    current_folder,
    new_generation,
)
from moviefinder.search.index import Index
from moviefinder.search.places import metric_of, new_collection
from moviefinder.search.points import film_dense, film_facts, film_sparse
from moviefinder.search.profiles import Profiles, recalled_vectors
from moviefinder.search.ranker import Ranker
from moviefinder.search.store import Point, Vectors, VectorStore, open_store, payload_of, shard_lock
from moviefinder.search.weights import SHIPPED, Weights
from moviefinder.settings import Settings
from moviefinder.titles.table import TitleTable

# While it is optimised, the store stands twice on the disk.
_BYTES_AT_LEAST, _BYTES_A_FILM = 60_000_000, 12_000
_BATCH = 1000


def build_index(
    settings: Settings,
    films: Sequence[Film],
    is_starter: bool = False,
    progress: Progress = SILENT,
    also: Sequence[Callable[[Path], None]] = (),
) -> None:
    """Each of `also` may add files of its own to the finished folder, before it is published."""
    weights, rated = shipped_weights(settings), sum(film.rating is not None for film in films)
    with new_generation(settings, _BYTES_AT_LEAST + _BYTES_A_FILM * len(films)) as folder:
        collection = new_collection(settings, built_collection(settings), folder.name)
        manifest = Manifest(
            is_starter=is_starter,
            films=0,
            has_ratings=rated > settings.catalog.rated_share * len(films),
            weights=weights.fingerprint,
            encoder=encoder_identity(settings),
            metric=metric_of(settings, collection),
            collection=collection,
        )
        manifest.save(folder)  # Should the build die, this tells the next which collection to drop.
        stamp(folder)
        write_catalog(folder / "films.sqlite", films)
        weights.unpack(folder / "weights")
        documents, profiles = analyse(films, weights, progress)
        ranker = Ranker(
            weights, documents, profiles, recalled_vectors(weights), manifest.has_ratings
        )
        np.save(folder / "recalled.npy", ranker.recalled_vectors)
        with closing(open_store(settings, folder, collection)) as store:
            _upload(settings, manifest, store, ranker, films, progress)
            if retired := _complete(folder, manifest, ranker):
                store.delete(retired)
            progress.update("Optimising", 0, 1)
            store.finish(optimise=True)
            progress.update("Optimising", 1, 1)
        for write in also:
            write(folder)


def update_index(
    settings: Settings,
    add: Sequence[Film] = (),
    remove: Sequence[str] = (),
    progress: Progress = SILENT,
    also: Callable[[Path], None] = lambda folder: None,
) -> None:
    """Index these films alone. One whose id is in use replaces the film that had it."""
    with build_lock(settings):
        if (previous := current_folder(settings)) is None:
            raise CatalogError("There is no index to update. Run `moviefinder setup` first.")
        with Index(previous, settings) as old:
            manifest, ranker, retired = old.manifest, old.ranker, set(old.catalog.retired_rows())
        room = _BYTES_AT_LEAST + _BYTES_A_FILM * (manifest.films + len(add))
        with new_generation(settings, room) as folder:
            with shard_lock(previous):
                copy_keeping_holes(previous, folder)
            also(folder)
            remove_films(folder / "films.sqlite", remove)
            append_films(folder / "films.sqlite", add)
            documents, profiles = analyse(add, ranker.weights, progress)
            ranker = replace(
                ranker,
                documents=ranker.documents.followed_by(documents),
                profiles=ranker.profiles.followed_by(profiles),
            )
            with closing(open_store(settings, folder, manifest.collection)) as store:
                _upload(settings, manifest, store, ranker, add, progress)
                gone = sorted(set(_complete(folder, manifest, ranker)) - retired)
                # A server's collection is shared with the generation in use until this one is out.
                if gone and not manifest.collection:
                    store.delete(gone)
                store.finish(optimise=len(add) > _BATCH)
        if gone and manifest.collection:
            with closing(open_store(settings, folder, manifest.collection)) as store:
                store.delete(gone)


def shipped_weights(settings: Settings) -> Weights:
    return Weights.load(settings.encoder.weights or SHIPPED)


def analyse(
    films: Sequence[Film], weights: Weights, progress: Progress = SILENT
) -> tuple[Documents, Profiles]:
    def counted() -> Iterator[Film]:
        for done, film in enumerate(films):
            if done % _BATCH == 0:
                progress.update("Reading plots", done, len(films))
            yield film

    documents = Documents.of(counted(), weights.vocabulary)
    profiles = Profiles.of([film.film_id for film in films], documents, weights)
    progress.update("Reading plots", len(films), len(films))
    return documents, profiles


def _upload(
    settings: Settings,
    manifest: Manifest,
    store: VectorStore,
    ranker: Ranker,
    films: Sequence[Film],
    progress: Progress,
) -> None:
    """Send the films, which are the ranker's last rows, to the store."""
    encoder, first = open_encoder(settings), len(ranker.documents) - len(films)
    for start in range(0, len(films), _BATCH):
        progress.update("Indexing", start, len(films))
        batch = films[start : start + _BATCH]
        rows = np.arange(len(batch)) + first + start
        prefix = settings.encoder.document_prefix
        encoded = encoder.encode([prefix + film_text(film) for film in batch]) if encoder else None
        dense = film_dense(ranker, rows, manifest.metric, encoded)
        if rows[0] == 0:
            store.create(dense.shape[1])
        columns = zip(rows.tolist(), dense, film_facts(ranker, rows), batch, strict=True)
        store.upsert(
            [
                Point(row, Vectors(vector, *film_sparse(ranker, row, facts)), payload_of(film))
                for row, vector, facts, film in columns
            ]
        )
    progress.update("Indexing", len(films), len(films))


def _complete(folder: Path, manifest: Manifest, ranker: Ranker) -> list[int]:
    """Write the arrays and the manifest, and return the retired rows."""
    ranker.documents.save(folder)
    ranker.profiles.save(folder)
    with Catalog(folder / "films.sqlite") as catalog:
        TitleTable.of(catalog.names()).save(folder)
        replace(manifest, films=len(catalog)).save(folder)
        return catalog.retired_rows()


def copy_keeping_holes(origin: Path, target: Path) -> None:
    """Copy a folder. Qdrant's files are mostly holes, which a plain copy would fill."""
    shutil.copytree(origin, target, dirs_exist_ok=True, copy_function=_copy_sparse)


def _copy_sparse(origin: str, target: str) -> None:
    with Path(origin).open("rb") as source, Path(target).open("wb") as copy:
        while block := source.read(2**18):
            if block == bytes(len(block)):
                copy.seek(len(block), 1)
            else:
                copy.write(block)
        copy.truncate()
