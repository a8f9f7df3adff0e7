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
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.search.encoders import encoder_identity
from moviefinder.search.places import SERVER, metric_of, store_of, wanted_store
from moviefinder.search.store import open_store
from moviefinder.settings import Settings

FORMAT_VERSION = 1
_PAUSES = (0.05, 0.2, 1)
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
    """Where the vectors are, as `places` writes it; empty for Qdrant Edge."""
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
        for what, built, wanted in (
            ("encoder", self.encoder, encoder_identity(settings)),
            ("store", store_of(self.collection), wanted_store(settings, self.collection)),
            ("metric", self.metric, metric_of(settings, self.collection)),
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


def built_collection(settings: Settings) -> str | None:
    """That of the index in use, if there is one."""
    with suppress(CatalogError):
        if folder := current_folder(settings):
            return Manifest.load(folder).collection
    return None


@contextmanager
def build_lock(settings: Settings, progress: Progress = SILENT) -> Iterator[None]:
    """Lets one thread of one process change the index at a time. Re-entrant."""
    from filelock import FileLock, Timeout

    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        lock = FileLock(settings.home / "build.lock", is_singleton=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress.warn(f"Waiting for another setup, add, remove or refresh in {settings.home}.")
            lock.acquire()
    except OSError as error:
        raise _unwritable(settings, error) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def new_generation(settings: Settings, size: int = 0) -> Iterator[Path]:
    """A folder to fill. It becomes the index only if the block ends well."""
    with build_lock(settings):
        folder = _root(settings) / f"gen-{time.time_ns()}"
        try:
            _sweep(settings)
            # The store maps its files, so a full disk would kill the process without a word.
            if (free := shutil.disk_usage(settings.home).free) < size:
                raise CatalogError(
                    f"The disk of {settings.home} has {free // 10**6:,} MB free, and the index "
                    f"needs {size // 10**6:,} MB. Make room, or set MOVIEFINDER_HOME elsewhere."
                )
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
            # Windows keeps files that another process has open; the next build clears them.
            shutil.rmtree(_root(settings), ignore_errors=os.name == "nt")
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
    for pause in _PAUSES:  # Windows refuses for as long as a reader has the file open.
        with suppress(PermissionError):
            draft.replace(folder.with_name("CURRENT"))
            return
        time.sleep(pause)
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
    if settings.qdrant.url or store_of(collection) != SERVER:
        store = open_store(settings, _root(settings), collection)
        try:
            store.destroy()
        finally:
            store.close()


def _unwritable(settings: Settings, error: OSError) -> CatalogError:
    return CatalogError(
        f"Cannot use the folder {settings.home}: {error.strerror or error}. Make sure that it is "
        "writable and the disk has room, or set MOVIEFINDER_HOME to another folder."
    )
