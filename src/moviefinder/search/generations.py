"""The index on disk: folders that never change, and a file that names the current one."""

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from moviefinder.errors import CatalogError
from moviefinder.search.encoders import encoder_identity
from moviefinder.search.store import open_store
from moviefinder.settings import Settings

FORMAT_VERSION = 1
REBUILD = "Run `moviefinder setup` to rebuild it."


@dataclass(frozen=True)
class Manifest:
    is_starter: bool
    films: int
    has_ratings: bool
    weights: str
    encoder: str
    metric: str
    collection: str
    """The collection on a Qdrant server; empty for Qdrant Edge."""
    format: int = FORMAT_VERSION

    def save(self, folder: Path) -> None:
        (folder / "manifest.json").write_text(json.dumps(asdict(self), indent=2), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            values = json.loads((folder / "manifest.json").read_text("utf-8"))
            if values["format"] == FORMAT_VERSION:
                return cls(**values)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise CatalogError(f"The index in {folder} is damaged ({error}). {REBUILD}") from error
        raise CatalogError(
            f"The index has format {values['format']}, and this version reads {FORMAT_VERSION}. "
            "Upgrade moviefinder, or run `moviefinder setup` to rebuild it."
        )

    def check_against(self, settings: Settings) -> None:
        stores = ("Qdrant Edge", "a Qdrant server")
        for what, built, wanted in (
            ("encoder", self.encoder, encoder_identity(settings)),
            ("metric", self.metric, settings.qdrant.metric),
            ("store", stores[bool(self.collection)], stores[bool(settings.qdrant.url)]),
        ):
            if built != wanted:
                raise CatalogError(
                    f"The index's {what} is {built}, but the settings ask for {wanted}. "
                    f"Run `moviefinder setup{' --starter' * self.is_starter}` to rebuild it, "
                    "or change the setting back."
                )


def current_folder(settings: Settings) -> Path | None:
    root = _root(settings)
    try:
        name = (root / "CURRENT").read_text("utf-8", "replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise _unwritable(settings, error) from error
    if not name.removeprefix("gen-").isdecimal():
        raise CatalogError(f"The index in {root} is damaged: CURRENT names no folder. {REBUILD}")
    return root / name


@contextmanager
def build_lock(settings: Settings) -> Iterator[None]:
    """Lets one thread of one process change the index at a time. Re-entrant."""
    from filelock import FileLock

    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        lock = FileLock(settings.home / "build.lock", is_singleton=True)
        lock.acquire()
    except OSError as error:
        raise _unwritable(settings, error) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def new_generation(settings: Settings) -> Iterator[Path]:
    """A folder to fill. It becomes the index only if the block ends well."""
    with build_lock(settings):
        folder = _root(settings) / f"gen-{time.time_ns()}"
        try:
            _sweep(settings)
            folder.mkdir(parents=True)
            yield folder
            _publish(folder)
        except OSError as error:
            raise _unwritable(settings, error) from error
        finally:
            _sweep(settings)


def drop_index(settings: Settings) -> bool:
    """Delete every generation. False if there was none."""
    if not _root(settings).exists():
        return False
    with build_lock(settings):
        for collection in _collections(_root(settings).glob("gen-*")):
            _destroy(settings, collection)
        try:
            (_root(settings) / "CURRENT").unlink(missing_ok=True)
            shutil.rmtree(_root(settings))
        except OSError as error:
            raise _unwritable(settings, error) from error
    return True


def _root(settings: Settings) -> Path:
    return settings.home / "index"


def _readable_current(settings: Settings) -> Path | None:
    try:
        return current_folder(settings)
    except CatalogError:
        return None


def _publish(folder: Path) -> None:
    draft = folder.with_name("CURRENT.draft")
    draft.write_text(folder.name, "utf-8")
    for path in (*folder.rglob("*"), draft):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    draft.replace(folder.with_name("CURRENT"))


def _sweep(settings: Settings) -> None:
    """Readers keep the files they have open; where that stops a delete, a later one does it."""
    keep = [_readable_current(settings)]
    stale = [folder for folder in _root(settings).glob("gen-*") if folder not in keep]
    for collection in _collections(stale) - _collections(filter(None, keep)):
        with suppress(CatalogError):
            _destroy(settings, collection)
    for folder in stale:
        shutil.rmtree(folder, ignore_errors=True)


def _collections(folders: Iterable[Path]) -> set[str]:
    names = set()
    for folder in folders:
        with suppress(CatalogError):
            names.add(Manifest.load(folder).collection)
    return names - {""}


def _destroy(settings: Settings, collection: str) -> None:
    if settings.qdrant.url:
        store = open_store(settings.qdrant, _root(settings), collection)
        try:
            store.destroy()
        finally:
            store.close()


def _unwritable(settings: Settings, error: OSError) -> CatalogError:
    return CatalogError(
        f"Cannot use the folder {settings.home}: {error.strerror or error}. Make sure that it is "
        "writable and the disk has room, or set MOVIEFINDER_HOME to another folder."
    )
