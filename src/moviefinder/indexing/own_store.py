"""Where the user's own films are kept, apart from the index so that they outlive it."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError
from moviefinder.infra.database import Database
from moviefinder.search.generations import build_lock, current_folder
from moviefinder.settings import Settings

_MIGRATIONS = (
    """
    CREATE TABLE own_films (own_id TEXT PRIMARY KEY, source TEXT NOT NULL, record TEXT NOT NULL);
    CREATE TABLE originals (film_id TEXT PRIMARY KEY, record TEXT NOT NULL)
    """,
)
_CHANGE = "own-films-change-1.json"
_DEFAULTS = {field.name: field.default for field in fields(Film)}


class OwnFilm(NamedTuple):
    film: Film
    """As the user gave it."""
    source: str
    """The name of the file that it came from."""


class OwnStore:
    """The user's rows, and the catalogue's own records of the films that they were laid over."""

    def __init__(self, settings: Settings) -> None:
        self._db = Database(settings, "own_films", _MIGRATIONS, local=True)
        self._settings = settings

    def films(self) -> dict[str, OwnFilm]:
        self.catch_up()
        rows = self._db.query("SELECT own_id, record, source FROM own_films ORDER BY rowid")
        return {own_id: OwnFilm(_decode(record), source) for own_id, record, source in rows}

    def original(self, film_id: str) -> Film | None:
        found = self._db.query("SELECT record FROM originals WHERE film_id = ?", [film_id])
        return _decode(found[0][0]) if found else None

    def keep_originals(self, films: Iterable[Film]) -> None:
        with self._db.transaction() as tx:
            rows = ((film.film_id, _encode(film)) for film in films)
            tx.execute_many("INSERT OR REPLACE INTO originals VALUES (?, ?)", rows)

    def change(
        self,
        add: Iterable[OwnFilm],
        remove: Sequence[str],
        index: Callable[[Callable[[Path], None]], None] | None,
    ) -> None:
        """`index` makes a new generation, and lets its argument write there before it goes out.

        The change travels in that folder, so the one step that publishes it decides both.
        """
        rows = [(film.film_id, source, _encode(film)) for film, source in add]

        def leave_in(folder: Path) -> None:
            (folder / _CHANGE).write_text(json.dumps({"add": rows, "remove": remove}), "utf-8")

        if index:
            index(leave_in)
            self.catch_up()
        else:
            self._write(rows, remove)

    def catch_up(self) -> None:
        """Take over the change that the index in use carries, if a killed process left one."""
        if not self._carried():
            return
        with build_lock(self._settings):
            if path := self._carried():
                change = json.loads(path.read_text("utf-8"))
                self._write(change["add"], change["remove"])
                path.unlink()

    def check(self) -> str:
        self._db.verify()
        return f"{len(self.films()):,} added"

    def _carried(self) -> Path | None:
        with suppress(CatalogError):
            if (folder := current_folder(self._settings)) and (folder / _CHANGE).exists():
                return folder / _CHANGE
        return None

    def _write(self, add: Iterable[Sequence[str]], remove: Iterable[str]) -> None:
        with self._db.transaction() as tx:
            tx.execute_many("DELETE FROM own_films WHERE own_id = ?", ([name] for name in remove))
            tx.execute_many("INSERT OR REPLACE INTO own_films VALUES (?, ?, ?)", add)

    def close(self) -> None:
        self._db.close()


def _encode(film: Film) -> str:
    return json.dumps({k: v for k, usual in _DEFAULTS.items() if (v := getattr(film, k)) != usual})


def _decode(record: str) -> Film:
    values: dict[str, Any] = json.loads(record)
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return Film(**values)
