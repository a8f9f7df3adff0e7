"""Where the user's own films are kept, apart from the index so that they outlive it."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, NamedTuple

from moviefinder.catalog.film import Film
from moviefinder.infra.database import Database
from moviefinder.settings import Settings

_MIGRATIONS = (
    """
    CREATE TABLE own_films (own_id TEXT PRIMARY KEY, source TEXT NOT NULL, record TEXT NOT NULL);
    CREATE TABLE originals (film_id TEXT PRIMARY KEY, record TEXT NOT NULL)
    """,
)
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

    def films(self) -> dict[str, OwnFilm]:
        rows = self._db.query("SELECT own_id, record, source FROM own_films ORDER BY rowid")
        return {own_id: OwnFilm(_decode(record), source) for own_id, record, source in rows}

    def original(self, film_id: str) -> Film | None:
        found = self._db.query("SELECT record FROM originals WHERE film_id = ?", [film_id])
        return _decode(found[0][0]) if found else None

    def keep_originals(self, films: Iterable[Film]) -> None:
        with self._db.transaction() as tx:
            rows = ((film.film_id, _encode(film)) for film in films)
            tx.execute_many("INSERT OR REPLACE INTO originals VALUES (?, ?)", rows)

    @contextmanager
    def changing(self, add: Iterable[OwnFilm], remove: Iterable[str]) -> Iterator[None]:
        """Make the change last only if the block, which updates the index, succeeds."""
        with self._db.transaction() as tx:
            tx.execute_many("DELETE FROM own_films WHERE own_id = ?", ([name] for name in remove))
            tx.execute_many(
                "INSERT OR REPLACE INTO own_films VALUES (?, ?, ?)",
                ((film.film_id, source, _encode(film)) for film, source in add),
            )
            yield

    def close(self) -> None:
        self._db.close()


def _encode(film: Film) -> str:
    return json.dumps({k: v for k, usual in _DEFAULTS.items() if (v := getattr(film, k)) != usual})


def _decode(record: str) -> Film:
    values: dict[str, Any] = json.loads(record)
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return Film(**values)
