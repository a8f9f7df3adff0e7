"""What each user likes, dislikes, has seen and wants to see."""

import builtins
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date as Date
from typing import Any, Literal, NamedTuple, get_args

from moviefinder.catalog.film import Film
from moviefinder.errors import InputError
from moviefinder.infra.database import Database, Transaction
from moviefinder.language.text import join_words, printable
from moviefinder.settings import Settings

Kind = Literal["seen", "liked", "disliked", "want_to_see"]
KINDS: tuple[Kind, ...] = get_args(Kind)
OPPOSITE: dict[Kind, Kind] = {"liked": "disliked", "disliked": "liked"}
LOCAL_USER = "local"

_UNDO_DEPTH = 20
_MIGRATIONS = (
    """
    CREATE TABLE taste_versions (user_name TEXT PRIMARY KEY, version INTEGER NOT NULL);
    CREATE TABLE tastes (
        user_name TEXT, film_id TEXT, kind TEXT, title TEXT NOT NULL, year INTEGER, rating REAL,
        date TEXT, source TEXT NOT NULL, version INTEGER NOT NULL,
        PRIMARY KEY (user_name, film_id, kind)
    );
    CREATE TABLE taste_imports (
        user_name TEXT, name TEXT, title TEXT NOT NULL, year INTEGER, query TEXT NOT NULL,
        kinds TEXT NOT NULL, rating REAL, logged TEXT, watched TEXT, source TEXT NOT NULL,
        film_id TEXT, corrected INTEGER NOT NULL, PRIMARY KEY (user_name, name)
    );
    CREATE TABLE taste_changes (
        user_name TEXT, version INTEGER, summary TEXT NOT NULL, undo TEXT NOT NULL,
        PRIMARY KEY (user_name, version)
    )
    """,
)


class Taste(NamedTuple):
    """The title is kept because a later catalogue may lack the film, or know it by a new id."""

    film_id: str
    kind: Kind
    title: str
    year: int | None = None
    rating: float | None = None
    """From 0.5 to 5."""
    date: str | None = None
    source: str = "user"
    version: int = 0
    """Of the change that set it; higher is more recent."""


class Imported(NamedTuple):
    """All that imports have said under one name, kept so that its match can change."""

    name: str
    title: str
    year: int | None
    query: str
    kinds: str
    """Parted by spaces."""
    rating: float | None
    logged: str | None
    watched: str | None
    source: str
    film_id: str | None = None
    corrected: int = 0


# Each table's record, whose first fields are its key.
_TABLES: dict[str, tuple[Any, int]] = {"tastes": (Taste, 2), "taste_imports": (Imported, 1)}


class Change:
    """One step that can be undone. It remembers what each record that it touches was before."""

    def __init__(self, tx: Transaction, user: str, version: int) -> None:
        self.before: dict[tuple[str, ...], Sequence[Any] | None] = {}
        self._after: dict[tuple[str, ...], Sequence[Any] | None] = {}
        self._tx, self._user, self.version = tx, user, version

    def tastes(self, film_ids: Sequence[str] | None = None) -> list[Taste]:
        """As they were when the change began."""
        only = f" AND film_id IN ({', '.join('?' * len(film_ids))})" if film_ids else ""
        rows = self._tx.execute(_select("tastes") + only, [self._user, *(film_ids or ())])
        return [Taste(*row) for row in rows]

    def imported(self) -> list[Imported]:
        return [Imported(*row) for row in self._tx.execute(_select("taste_imports"), [self._user])]

    def mark(
        self,
        film: Film,
        marks: Mapping[Kind, bool],
        rating: float | None = None,
        date: str | None = None,
        source: str = "user",
    ) -> None:
        """True sets a kind, and False takes it away. Call it once for a film."""
        old = self.tastes([film.film_id, *film.former_ids])
        new = {taste.kind: taste._replace(film_id=film.film_id) for taste in old}
        for kind, holds in marks.items():
            was = new.pop(kind, None) or Taste(film.film_id, kind, film.title, film.year)
            if holds:
                new.pop(OPPOSITE.get(kind, kind), None)
                new[kind] = was._replace(
                    rating=rating or was.rating, date=date or was.date, source=source
                )
        self.replace_tastes(old, [*new.values()])

    def replace_tastes(self, old: Sequence[Taste], new: Sequence[Taste]) -> None:
        same = {taste._replace(version=0): taste for taste in old}
        new = [same.get(t._replace(version=0)) or t._replace(version=self.version) for t in new]
        self._replace("tastes", old, new)

    def replace_imported(self, old: Imported | None, new: Imported) -> None:
        self._replace("taste_imports", [old] if old else [], [new])

    def save(self) -> None:
        _write(self._tx, self._user, self._after)

    def _replace(self, table: str, old: Sequence[Any], new: Sequence[Any]) -> None:
        size = _TABLES[table][1]
        before, after = ({(table, *row[:size]): row for row in rows} for rows in (old, new))
        for key in before | after:
            if before.get(key) != after.get(key):
                self.before.setdefault(key, before.get(key))
                self._after[key] = after.get(key)


class Tastes:
    """The four kinds are separate, except that liking and disliking replace each other."""

    def __init__(self, settings: Settings, in_memory: bool = False) -> None:
        self._db = Database(settings, "tastes", _MIGRATIONS, in_memory=in_memory)

    def set(
        self,
        film: Film,
        *kinds: Kind,
        user: str = LOCAL_USER,
        rating: float | None = None,
        date: Date | None = None,
        source: str = "user",
    ) -> bool:
        """Give the film these kinds, as one step to undo. False if it had them already."""
        _check(kinds)
        if not kinds or {"liked", "disliked"} <= {*kinds}:
            raise InputError(f"Choose from {join_words(KINDS)}, but not both liked and disliked.")
        if rating is not None and not 0.5 <= rating <= 5:
            raise InputError("A rating goes from 0.5 to 5.")
        with self.change(user, f"marking {film.label} as {_words(kinds)}") as change:
            when = date.isoformat() if date else None
            change.mark(film, dict.fromkeys(kinds, True), rating, when, source)
        return bool(change.before)

    def unset(self, film: Film | str, *kinds: Kind, user: str = LOCAL_USER) -> bool:
        """Take these kinds, or all, from a film or a film id. False if it had none of them."""
        _check(kinds)
        ids = [film] if isinstance(film, str) else [film.film_id, *film.former_ids]
        label = film if isinstance(film, str) else film.label
        with self.change(user, f"clearing {_words(kinds) or 'all marks'} from {label}") as change:
            change.replace_tastes([t for t in change.tastes(ids) if t.kind in (kinds or KINDS)], [])
        return bool(change.before)

    def list(self, user: str = LOCAL_USER, kind: Kind | None = None) -> builtins.list[Taste]:
        """The most recently set first. `Catalog.get` resolves an id that has since changed."""
        _check([kind] if kind else [])
        sql = f"{_select('tastes')} ORDER BY version DESC, film_id, kind"
        tastes = map(Taste._make, self._db.query(sql, [_user(user)]))
        return [taste for taste in tastes if kind in (None, taste.kind)]

    def marks(self, user: str) -> Sequence[Sequence[Any]]:
        """Each taste's film id, kind, version and date alone, the latest first. Quicker to read."""
        sql = (
            "SELECT film_id, kind, version, COALESCE(date, '') FROM tastes WHERE user_name = ? "
            "ORDER BY 3 DESC, 4 DESC, 1"
        )
        return self._db.query(sql, [_user(user)])

    def imported(self, user: str = LOCAL_USER) -> builtins.list[Imported]:
        rows = self._db.query(f"{_select('taste_imports')} ORDER BY name", [_user(user)])
        return [Imported(*row) for row in rows]

    def waiting(self) -> builtins.list[str]:
        """The users who have imported rows that no film was found for."""
        sql = "SELECT DISTINCT user_name FROM taste_imports WHERE film_id IS NULL AND corrected = 0"
        return [user for (user,) in self._db.query(sql)]

    def check(self) -> str:
        self._db.verify()
        return f"{self._db.query('SELECT count(*) FROM tastes')[0][0]:,} marks"

    def version(self, user: str = LOCAL_USER) -> int:
        """Rises with every change, and never repeats, so it can key a cache in any process."""
        sql = "SELECT version FROM taste_versions WHERE user_name = ?"
        return next((int(version) for (version,) in self._db.query(sql, [_user(user)])), 0)

    def undo(self, user: str = LOCAL_USER, version: int | None = None) -> str | None:
        """Take back the last change, or the one that made `version`, and say what it was.

        None if there is none. What a later change has set stays as it is.
        """
        with self._db.transaction(_user(user)) as tx:
            sql = "SELECT version, summary, undo FROM taste_changes WHERE user_name = ?"
            later: set[tuple[str, ...]] = set()
            for made, summary, undo in tx.execute(f"{sql} ORDER BY version DESC", [user]):
                before = {tuple(key): row for key, row in json.loads(undo)}
                if version not in (None, made):
                    later |= {key[:2] for key in before}
                    continue
                _write(tx, user, {key: row for key, row in before.items() if key[:2] not in later})
                sql = "DELETE FROM taste_changes WHERE user_name = ? AND version = ?"
                tx.execute(sql, [user, made])
                _raise_version(tx, user)
                return str(summary)
        return None

    def erase(self, user: str = LOCAL_USER) -> None:
        """Forget the user's tastes and imports for good. This cannot be undone."""
        with self._db.transaction(_user(user)) as tx:
            for table in (*_TABLES, "taste_changes"):
                tx.execute(f"DELETE FROM {table} WHERE user_name = ?", [user])
            _raise_version(tx, user)
        self._db.scrub()

    @contextmanager
    def change(self, user: str, summary: str) -> Iterator[Change]:
        """All or nothing. One that alters nothing leaves the version and the undo list alone."""
        with self._db.transaction(_user(user)) as tx:
            known = tx.execute("SELECT version FROM taste_versions WHERE user_name = ?", [user])
            version = known[0][0] + 1 if known else 1
            change = Change(tx, user, version)
            yield change
            if change.before:
                change.save()
                _raise_version(tx, user)
                undo = json.dumps([*change.before.items()])
                entry = [user, version, printable(summary), undo]
                tx.execute("INSERT INTO taste_changes VALUES (?, ?, ?, ?)", entry)
                sql = "DELETE FROM taste_changes WHERE user_name = ? AND version <= ?"
                tx.execute(sql, [user, version - _UNDO_DEPTH])

    def close(self) -> None:
        self._db.close()


def _select(table: str) -> str:
    return f"SELECT {', '.join(_TABLES[table][0]._fields)} FROM {table} WHERE user_name = ?"


def _write(
    tx: Transaction, user: str, records: dict[tuple[str, ...], Sequence[Any] | None]
) -> None:
    for table, (record, size) in _TABLES.items():
        rows = {key[1:]: row for key, row in records.items() if key[0] == table}
        where = " AND ".join(f"{name} = ?" for name in ("user_name", *record._fields[:size]))
        tx.execute_many(f"DELETE FROM {table} WHERE {where}", [(user, *key) for key in rows])
        tx.execute_many(
            f"INSERT INTO {table} VALUES (?{', ?' * len(record._fields)})",
            [(user, *row) for row in rows.values() if row],
        )


def _raise_version(tx: Transaction, user: str) -> None:
    tx.execute(
        "INSERT INTO taste_versions VALUES (?, 1) ON CONFLICT (user_name) "
        "DO UPDATE SET version = taste_versions.version + 1",
        [user],
    )


def _user(name: str) -> str:
    if not name.strip() or len(name) > 200:
        raise InputError("A user's name has 1 to 200 characters.")
    return name


def _check(kinds: Sequence[str]) -> None:
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise InputError(f"{unknown[0]!r} is not one of {join_words(KINDS, 'or')}.")


def _words(kinds: Sequence[str]) -> str:
    return join_words([kind.replace("_", " ") for kind in kinds])
