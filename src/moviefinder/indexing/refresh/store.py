"""The films that `refresh` fetched and the point it has reached, kept apart from the index."""

import json
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from moviefinder.catalog.film import Film, enwiki_id
from moviefinder.indexing.refresh.merging import merge_fetched
from moviefinder.infra.database import Database, Transaction
from moviefinder.settings import Settings

_MIGRATIONS = (
    """
    CREATE TABLE pages (
        page_id INTEGER PRIMARY KEY, page_revision INTEGER NOT NULL,
        item_revision INTEGER NOT NULL, record TEXT
    );
    CREATE TABLE former_ids (former_id TEXT PRIMARY KEY, film_id TEXT NOT NULL);
    CREATE TABLE run (since INTEGER NOT NULL, next_year INTEGER NOT NULL);
    CREATE TABLE queue (
        place INTEGER PRIMARY KEY, page_id INTEGER UNIQUE, article TEXT, item_id TEXT UNIQUE,
        film_id TEXT, year INTEGER
    )
    """,
)
_AMONG = "page_id IN (SELECT value FROM json_each(?))"


class Wanted(NamedTuple):
    """A page to look at: one that Wikidata lists (`item_id`), or one of a film to mend."""

    page_id: int | None = None
    article: str | None = None
    item_id: str | None = None
    film_id: str | None = None
    year: int | None = None


class Revisions(NamedTuple):
    page: int
    item: int
    """0 for a page without a Wikidata item."""


class Page(NamedTuple):
    page_id: int
    revisions: Revisions
    film: Film | None
    """None for a page that is not about a film, or has no text."""


class Run(NamedTuple):
    since: int
    next_year: int
    """The first year that has yet to be listed."""


class RefreshStore:
    """Each change is one transaction, so a kill loses at most the batch in hand."""

    def __init__(self, settings: Settings) -> None:
        self._db = Database(settings, "refresh", _MIGRATIONS, local=True)

    def films(self) -> list[Film]:
        former: dict[str, list[str]] = {}
        for former_id, film_id in self._db.query("SELECT * FROM former_ids ORDER BY former_id"):
            former.setdefault(film_id, []).append(former_id)
        rows = self._db.query("SELECT page_id, record FROM pages WHERE record IS NOT NULL")
        return [
            replace(_decode(record), former_ids=tuple(former.get(enwiki_id(page_id), ())))
            for page_id, record in rows
        ]

    def revisions(self, page_ids: Iterable[int]) -> dict[int, Revisions]:
        sql = f"SELECT page_id, page_revision, item_revision FROM pages WHERE {_AMONG}"
        rows = self._db.query(sql, [json.dumps(list(page_ids))])
        return {page_id: Revisions(page, item) for page_id, page, item in rows}

    def years(self, page_ids: Iterable[int]) -> dict[int, int | None]:
        sql = f"SELECT page_id, json_extract(record, '$.year') FROM pages WHERE {_AMONG}"
        return dict(self._db.query(sql, [json.dumps(list(page_ids))]))

    def unfinished_run(self) -> Run | None:
        return next((Run(*row) for row in self._db.query("SELECT since, next_year FROM run")), None)

    def start_run(self, since: int, to_mend: Iterable[Wanted]) -> Run:
        with self._db.transaction() as tx:
            tx.execute("DELETE FROM run")
            tx.execute("DELETE FROM queue")
            tx.execute("INSERT INTO run VALUES (?, ?)", [since, since])
            _enqueue(tx, to_mend)
        return Run(since, since)

    def finish_year(self, year: int, listed: Iterable[Wanted]) -> None:
        with self._db.transaction() as tx:
            _enqueue(tx, listed)
            tx.execute("UPDATE run SET next_year = ?", [year + 1])

    def queue_length(self) -> int:
        return int(self._db.query("SELECT count(*) FROM queue")[0][0])

    def next_batch(self, size: int) -> dict[int, Wanted]:
        """By place in the queue. The newest films come first, and those to mend last."""
        rows = self._db.query("SELECT * FROM queue ORDER BY place DESC LIMIT ?", [size])
        return {place: Wanted(*wanted) for place, *wanted in rows}

    def finish_batch(
        self, places: Iterable[int], pages: Sequence[Page], former_ids: dict[str, str]
    ) -> None:
        with self._db.transaction() as tx:
            tx.execute_many("DELETE FROM queue WHERE place = ?", ([place] for place in places))
            # A page that was blanked keeps the film it held, whose id has been given out.
            tx.execute_many(
                "INSERT INTO pages VALUES (?, ?, ?, ?) ON CONFLICT (page_id) DO UPDATE SET "
                "page_revision = excluded.page_revision, item_revision = excluded.item_revision, "
                "record = coalesce(excluded.record, record)",
                ((p.page_id, *p.revisions, p.film and json.dumps(asdict(p.film))) for p in pages),
            )
            _keep_ids(tx, former_ids)

    def keep_ids(self, former_ids: dict[str, str]) -> None:
        """Note which film each former id leads to, should its source ever vanish."""
        with self._db.transaction() as tx:
            _keep_ids(tx, former_ids)

    def finish_run(self) -> None:
        with self._db.transaction() as tx:
            tx.execute("DELETE FROM run")

    def close(self) -> None:
        self._db.close()


def with_refreshed(settings: Settings, films: list[Film]) -> list[Film]:
    """The catalogue with all that `refresh` has fetched laid over it."""
    with closing(RefreshStore(settings)) as store:
        if not (fetched := store.films()):
            return films
    merged = merge_fetched(films, fetched)
    successors = {name: film for film in merged for name in (*film.former_ids, film.film_id)}
    in_order = (*(successors.get(film.film_id, film) for film in films), *merged)
    return list({film.film_id: film for film in in_order}.values())


def _enqueue(tx: Transaction, wanted: Iterable[Wanted]) -> None:
    tx.execute_many("INSERT OR IGNORE INTO queue VALUES (NULL, ?, ?, ?, ?, ?)", wanted)


def _keep_ids(tx: Transaction, former_ids: dict[str, str]) -> None:
    tx.execute_many("INSERT OR IGNORE INTO former_ids VALUES (?, ?)", former_ids.items())


def _decode(record: str) -> Film:
    values: dict[str, Any] = json.loads(record)
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return Film(**values)
