"""The catalogue on disk: one SQLite file, in which a film's row never changes."""

import json
import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, Self

from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"MvFc")
_PAGE = 1000
_REBUILD = "Run `moviefinder setup` to rebuild it."

# The light columns have a table of their own, so that scanning names never reads a plot.
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE films (
    row INTEGER PRIMARY KEY, film_id TEXT NOT NULL, title TEXT NOT NULL, year INTEGER,
    other_titles TEXT, rating_count INTEGER NOT NULL, imdb_id TEXT, tmdb_id INTEGER
);
CREATE TABLE records (row INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE ids (film_id TEXT PRIMARY KEY, row INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE retired (row INTEGER PRIMARY KEY);
CREATE INDEX films_by_imdb ON films (imdb_id) WHERE imdb_id IS NOT NULL;
CREATE INDEX films_by_tmdb ON films (tmdb_id) WHERE tmdb_id IS NOT NULL;
CREATE INDEX ids_by_row ON ids (row);
"""
_LIVE = "row NOT IN (SELECT row FROM retired)"
_ROW_COUNT = "SELECT coalesce(max(row) + 1, 0) FROM films"
_DEFAULTS = {field.name: field.default for field in fields(Film)}


class FilmName(NamedTuple):
    """What title matching needs to know of a film."""

    row: int
    film_id: str
    title: str
    year: int | None
    other_titles: tuple[str, ...]
    rating_count: int


def write_catalog(path: Path, films: Iterable[Film]) -> None:
    """Write a new catalogue, replacing any at `path` only once it is complete."""
    draft = path.with_name(f"{path.name}.{uuid.uuid4().hex}.draft")
    try:
        with _writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(draft)) as db:
                db.executescript(f"PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; {_SCHEMA}")
                with db:
                    _insert(db, films)
            draft.replace(path)
    finally:
        if draft.exists():
            draft.unlink()


def append_films(path: Path, films: Iterable[Film]) -> range:
    """Add films, all or none, and return their rows. An id in use has its old row retired."""
    with _transaction(path) as db:
        return _insert(db, films)


def remove_films(path: Path, film_ids: Iterable[str]) -> list[int]:
    """Retire the films' rows and return them. Unknown ids are ignored."""
    rows = []
    with _transaction(path) as db:
        for film_id in film_ids:
            if found := db.execute("SELECT row FROM ids WHERE film_id = ?", [film_id]).fetchone():
                db.execute("INSERT INTO retired VALUES (?)", found)
                db.execute("DELETE FROM ids WHERE row = ?", found)
                rows.append(found[0])
    return rows


class Catalog:
    """A read-only view of a catalogue file, safe to share between threads."""

    def __init__(self, path: Path, db: sqlite3.Connection | None = None) -> None:
        self.path = Path(path)
        self._lock = threading.Lock()
        self._db = db or _connect(self.path, "ro")

    @classmethod
    def in_memory(cls, films: Iterable[Film]) -> Self:
        db = sqlite3.connect(":memory:", check_same_thread=False)
        db.executescript(_SCHEMA)
        _insert(db, films)
        return cls(Path(":memory:"), db)

    def __len__(self) -> int:
        return self.row_count - int(self._query("SELECT count(*) FROM retired")[0][0])

    @property
    def row_count(self) -> int:
        """The number of rows ever written, retired ones included."""
        return int(self._query(_ROW_COUNT)[0][0])

    def retired_rows(self) -> list[int]:
        return [row for (row,) in self._query("SELECT row FROM retired ORDER BY row")]

    def get(self, film_id: str) -> Film | None:
        """The live film with this id or former id."""
        row = self.row_of(film_id)
        return None if row is None else self.at(row)

    def row_of(self, film_id: str) -> int | None:
        found = self._query("SELECT row FROM ids WHERE film_id = ?", film_id)
        return int(found[0][0]) if found else None

    def rows_of(self, film_ids: Iterable[str]) -> dict[str, int]:
        """Of those that the catalogue has."""
        sql = "SELECT film_id, row FROM ids WHERE film_id IN (SELECT value FROM json_each(?))"
        return dict(self._query(sql, json.dumps([*film_ids])))

    def at(self, row: int) -> Film:
        """The film written at this row, even if it has since been retired."""
        found = self._query("SELECT json FROM records WHERE row = ?", int(row))
        if not found:
            raise CatalogError(f"The catalogue {self.path} has no row {row}. {_REBUILD}")
        return self._decode(found[0][0])

    def ids_at(self, rows: Iterable[int]) -> list[str]:
        wanted = [int(row) for row in rows]
        sql = "SELECT row, film_id FROM films WHERE row IN (SELECT value FROM json_each(?))"
        ids = dict(self._query(sql, json.dumps(wanted)))
        try:
            return [ids[row] for row in wanted]
        except KeyError as error:
            raise CatalogError(
                f"The catalogue {self.path} has no row {error}. {_REBUILD}"
            ) from None

    def by_imdb_id(self, imdb_id: str) -> Film | None:
        return self._newest("imdb_id", imdb_id)

    def by_tmdb_id(self, tmdb_id: int) -> Film | None:
        return self._newest("tmdb_id", tmdb_id) if 0 < tmdb_id < 2**63 else None

    def names(self) -> list[FilmName]:
        """The names of all live films, in row order."""
        sql = (
            f"SELECT row, film_id, title, year, other_titles, rating_count FROM films WHERE {_LIVE}"
        )
        return [
            FilmName(row, film_id, title, year, tuple(json.loads(others)) if others else (), count)
            for row, film_id, title, year, others, count in self._query(f"{sql} ORDER BY row")
        ]

    def items(self) -> Iterator[tuple[int, Film]]:
        """Each live film with its row, in row order."""
        sql = f"SELECT row, json FROM records WHERE row > ? AND {_LIVE} ORDER BY row LIMIT {_PAGE}"
        last = -1
        while page := self._query(sql, last):
            yield from ((row, self._decode(record)) for row, record in page)
            last = page[-1][0]

    def __iter__(self) -> Iterator[Film]:
        return (film for _, film in self.items())

    def verify(self) -> None:
        """Read the whole file, and raise if it is damaged."""
        if (found := self._query("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise _unreadable(self.path, ValueError(found))

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _newest(self, column: str, value: str | int) -> Film | None:
        [(row,)] = self._query(f"SELECT max(row) FROM films WHERE {column} = ? AND {_LIVE}", value)
        return None if row is None else self.at(row)

    def _query(self, sql: str, *parameters: str | int) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(sql, parameters).fetchall()
        except UnicodeEncodeError:  # An id with a lone surrogate names no film.
            return self._query(sql, *(ascii(value) for value in parameters))
        except sqlite3.Error as error:
            raise _unreadable(self.path, error) from error

    def _decode(self, record: str) -> Film:
        try:
            values: dict[str, Any] = json.loads(record)
            for name, value in values.items():
                if isinstance(value, list):
                    values[name] = tuple(value)
            return Film(**values)
        except (ValueError, TypeError, AttributeError) as error:
            raise _unreadable(self.path, error) from error


def _insert(db: sqlite3.Connection, films: Iterable[Film]) -> range:
    first = end = db.execute(_ROW_COUNT).fetchone()[0]
    for row, film in enumerate(films, first):
        ids = (film.film_id, *film.former_ids)
        for film_id in ids:
            old = db.execute("SELECT row FROM ids WHERE film_id = ?", [film_id]).fetchone()
            if old and old[0] != row:
                db.execute("INSERT OR IGNORE INTO retired VALUES (?)", old)
                # An own film's id leaves with its layer, or it would still lead to this film.
                db.execute("DELETE FROM ids WHERE row = ? AND film_id LIKE 'user:%'", old)
                db.execute("UPDATE ids SET row = ? WHERE row = ?", [row, *old])
        db.executemany("INSERT OR REPLACE INTO ids VALUES (?, ?)", [(name, row) for name in ids])
        others = json.dumps(film.other_titles) if film.other_titles else None
        light = (row, film.film_id, film.title, film.year, others, film.rating_count)
        db.execute(
            "INSERT INTO films VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (*light, film.imdb_id, film.tmdb_id),
        )
        db.execute("INSERT INTO records VALUES (?, ?)", (row, _encode(film)))
        end = row + 1
    return range(first, end)


def _encode(film: Film) -> str:
    known = {
        name: value
        for name, default in _DEFAULTS.items()
        if (value := getattr(film, name)) != default
    }
    return json.dumps(known, separators=(",", ":"))


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    if not path.is_file():
        raise CatalogError(f"There is no catalogue at {path}. Run `moviefinder setup` to build it.")
    try:
        uri = f"{path.resolve().as_uri()}?mode={mode}"
        db = sqlite3.connect(uri, uri=True, check_same_thread=False)
    except sqlite3.Error as error:
        raise _unreadable(path, error) from error
    try:
        _check_format(db, path)
    except CatalogError:
        db.close()
        raise
    return db


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    try:
        sql = "SELECT * FROM pragma_application_id, pragma_user_version"
        application, version = db.execute(sql).fetchone()
    except sqlite3.Error as error:
        raise _unreadable(path, error) from error
    if application != _APPLICATION_ID:
        raise CatalogError(f"{path} is not a moviefinder catalogue. {_REBUILD}")
    if version != FORMAT_VERSION:
        fix = "Upgrade moviefinder." if version > FORMAT_VERSION else _REBUILD
        raise CatalogError(
            f"The catalogue {path} has format {version}; this version reads {FORMAT_VERSION}. {fix}"
        )


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    with _writing(path), closing(_connect(path, "rw")) as db, db:
        db.execute("BEGIN IMMEDIATE")
        yield db


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise CatalogError(
            f"Cannot write the catalogue {path}: {error}. "
            "Check that the folder is writable and the disk has room."
        ) from error


def _unreadable(path: Path, error: Exception) -> CatalogError:
    return CatalogError(f"Cannot read the catalogue {path}: {str(error).rstrip('.')}. {_REBUILD}")
