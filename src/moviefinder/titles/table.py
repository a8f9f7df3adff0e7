"""Exact title lookup, stored with the index so that it costs nothing to open."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.catalog.storage import FilmName
from moviefinder.language.title_keys import title_key

_FILE = "titles.npy"


def _digest(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=7).digest())


class TitleTable:
    """The catalogue rows under each `title_key`."""

    def __init__(self, entries: NDArray[np.int64]) -> None:
        self._entries = entries

    @classmethod
    def of(cls, names: Iterable[FilmName]) -> Self:
        entries = sorted(
            (_digest(key), key != main, -name.rating_count, name.row)
            for name in names
            for main in [title_key(name.title)]
            for key in {main, *map(title_key, name.other_titles)}
            if key
        )
        return cls(np.array(entries, np.int64).reshape(-1, 4)[:, [0, 3]].T.copy())

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(np.asarray(np.load(folder / _FILE, mmap_mode="r")))

    def save(self, folder: Path) -> None:
        np.save(folder / _FILE, self._entries)

    def rows(self, title: str) -> list[int]:
        """The films of this name: main titles before other titles, then the most rated first."""
        digests, rows = self._entries
        digest = _digest(title_key(title))
        first, last = digests.searchsorted([digest, digest + 1])
        return [int(row) for row in rows[first:last]]
