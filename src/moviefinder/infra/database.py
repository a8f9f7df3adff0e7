"""Small versioned stores of users' data, in SQLite or in PostgreSQL.

Write SQL that both understand, with `?` placeholders. In a migration, INTEGER, REAL and BLOB mean
what they do in SQLite, and semicolons part the statements.
"""

import re
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from filelock import FileLock

from moviefinder.errors import ConfigError, InputError, StorageError
from moviefinder.settings import Settings

Row = tuple[Any, ...]

_POOL_SIZE = 8
_POSTGRES_TYPES = {"INTEGER": "BIGINT", "REAL": "DOUBLE PRECISION", "BLOB": "BYTEA"}
_BAD_TEXT = "The text holds a character that cannot be stored. Remove it and try again."


class Transaction:
    """Runs statements on one connection."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def execute(self, sql: str, params: Sequence[Any] = ()) -> list[Row]:
        with closing(self._connection.cursor()) as cursor:
            cursor.execute(self._dialect(sql), _storable(params))
            return list(cursor.fetchall()) if cursor.description else []

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with closing(self._connection.cursor()) as cursor:
            cursor.executemany(self._dialect(sql), map(_storable, rows))

    def _dialect(self, sql: str) -> str:
        if isinstance(self._connection, sqlite3.Connection):
            return sql
        return sql.replace("%", "%%").replace("?", "%s")


class Database:
    """One named store, opened at first use. `local` keeps it in SQLite whatever the settings."""

    def __init__(
        self,
        settings: Settings,
        name: str,
        migrations: Sequence[str],
        *,
        local: bool = False,
        in_memory: bool = False,
    ) -> None:
        engine = _Sqlite if local or not settings.storage.postgres_url else _Postgres
        self._engine = (_Memory if in_memory else engine)(settings, name, migrations)

    @contextmanager
    def transaction(self, key: str = "") -> Iterator[Transaction]:
        """All or nothing, durable once left. Those with the same `key` take turns."""
        with self._engine.writing(key) as connection:
            yield Transaction(connection)

    def query(self, sql: str, params: Sequence[Any] = ()) -> list[Row]:
        """Read without waiting for writers. Reading creates no file."""
        with self._engine.reading() as connection:
            return Transaction(connection).execute(sql, params)

    def verify(self) -> None:
        """Read the whole of a SQLite file, and raise if it is damaged."""
        if isinstance(self._engine, _Sqlite) and self.query("PRAGMA quick_check(1)") != [("ok",)]:
            raise self._engine.failure("database disk image is malformed")

    def scrub(self) -> None:
        """Empty SQLite's log, in which deleted rows would linger."""
        if isinstance(self._engine, _Sqlite):
            self.query("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """Let go of the connections. Later use opens new ones."""
        self._engine.close()


def _storable(params: Sequence[Any]) -> Sequence[Any]:
    for value in params:
        if isinstance(value, str):
            try:
                if b"\0" in value.encode():
                    raise InputError(_BAD_TEXT)
            except UnicodeEncodeError:
                raise InputError(_BAD_TEXT) from None
    return params


def _pending(migrations: Sequence[str], version: int, store: str) -> list[str]:
    if version > len(migrations):
        raise StorageError(
            f"{store} has format {version}; this version reads up to {len(migrations)}. "
            "Upgrade moviefinder."
        )
    return [part for step in migrations[version:] for part in step.split(";") if part.strip()]


class _Sqlite:
    def __init__(self, settings: Settings, name: str, migrations: Sequence[str]) -> None:
        self._path = settings.home / f"{name}.sqlite"
        self._timeout = settings.storage.timeout
        self._migrations = migrations
        self._idle: list[sqlite3.Connection] = []
        # SQLite's own wait polls, which starves some threads when many write.
        self._writer = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            if self._idle or self._path.exists():
                with self._borrowed() as connection:
                    yield connection
            else:
                with closing(sqlite3.connect(":memory:", isolation_level=None)) as empty:
                    self._migrate(empty)
                    yield empty

    @contextmanager
    def writing(self, key: str) -> Iterator[sqlite3.Connection]:
        if not self._writer.acquire(timeout=self._timeout):
            raise self.failure("database is locked")
        try:
            with self._explained(), self._borrowed() as connection, connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        finally:
            self._writer.release()

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @contextmanager
    def _borrowed(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._connect()
        try:
            yield connection
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self._path, self._timeout, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
            if self._pending(connection):
                # Switching to WAL fails at once, and does not wait, when two processes try it.
                with FileLock(self._path.with_name("stores.lock"), self._timeout):
                    connection.execute("PRAGMA journal_mode = WAL")
                    self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _pending(self, connection: sqlite3.Connection) -> list[str]:
        [(version,)] = connection.execute("PRAGMA user_version")
        return _pending(self._migrations, version, str(self._path))

    def _migrate(self, connection: sqlite3.Connection) -> None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for statement in self._pending(connection):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(self._migrations)}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise self.failure(getattr(error, "strerror", None) or str(error)) from error

    def failure(self, cause: str) -> StorageError:
        if "locked" in cause or "file lock" in cause:
            fix = "Another process is writing to it: try again, or raise storage.timeout."
        elif re.search("malformed|not a database|no such", cause):
            fix = "It is damaged: restore it from a backup, or move it away to start afresh."
        else:
            fix = "Check that the folder is writable and has room, or set MOVIEFINDER_HOME."
        return StorageError(f"Cannot use {self._path}: {cause.rstrip('.')}. {fix}")


class _Memory(_Sqlite):
    """One connection, on which readers and writers take turns."""

    def __init__(self, settings: Settings, name: str, migrations: Sequence[str]) -> None:
        super().__init__(settings, name, migrations)
        self._connection = sqlite3.connect(
            ":memory:", isolation_level=None, check_same_thread=False
        )
        self._migrate(self._connection)
        self._turn = threading.RLock()

    @contextmanager
    def _borrowed(self) -> Iterator[sqlite3.Connection]:
        with self._turn:
            yield self._connection

    reading = _borrowed


class _Postgres:
    def __init__(self, settings: Settings, name: str, migrations: Sequence[str]) -> None:
        self._storage = settings.storage
        self._name = name
        self._migrations = migrations
        self._pool: Any = None
        self._lock = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Any]:
        try:
            import psycopg
            import psycopg_pool  # noqa: F401
        except ImportError:
            raise ConfigError(
                "storage.postgres_url needs the postgres extra. Install moviefinder with it."
            ) from None
        try:
            pool, connection = self._borrow()
            try:
                yield connection
            finally:
                pool.putconn(connection)
        except psycopg.Error as error:
            # The driver's message can quote the address, which can hold a password.
            cause = re.search(r"(?:FATAL|failed): +([^:\n]+)$", str(error).split("\n")[0])
            known = error.diag.message_primary or (cause[1] if cause else "it does not answer")
            raise StorageError(
                f"Cannot use PostgreSQL for {self._name}: {known}. "
                "Check that the server is running and that storage.postgres_url is right."
            ) from None

    @contextmanager
    def writing(self, key: str) -> Iterator[Any]:
        with self.reading() as connection, connection.transaction():
            _take_turn(connection, f"{self._name}/{key!a}", self._storage.timeout)
            yield connection

    def close(self) -> None:
        with self._lock:
            pool, self._pool = self._pool, None
        if pool:
            pool.close()

    def _borrow(self) -> tuple[Any, Any]:
        import psycopg

        if pool := self._pool:
            with suppress(psycopg.OperationalError):
                connection = pool.getconn()
                with suppress(psycopg.OperationalError):
                    pool.check_connection(connection)
                    return pool, connection
                pool.putconn(connection)
            # A pool retries ever more slowly, so a server that went away gets a new one.
            if self._pool is pool:
                self.close()
        pool = self._open()
        return pool, pool.getconn()

    def _open(self) -> Any:
        import psycopg
        from psycopg_pool import ConnectionPool

        url = self._storage.postgres_url.get_secret_value() if self._storage.postgres_url else ""
        timeout = self._storage.timeout
        options: dict[str, Any] = {
            "autocommit": True,
            "prepare_threshold": None,  # Behind PgBouncer the next statement may run elsewhere.
            "connect_timeout": max(2, round(timeout)),
            "tcp_user_timeout": round(timeout * 1000),
        }
        try:
            with psycopg.connect(url, **options) as connection, connection.transaction():
                self._migrate(connection)
        except psycopg.ProgrammingError as error:
            if error.sqlstate:
                raise
            raise ConfigError(
                "storage.postgres_url is not of the form postgresql://user:password@host/database."
            ) from None
        with self._lock:
            self._pool = self._pool or ConnectionPool(
                url, kwargs=options, min_size=1, max_size=_POOL_SIZE, timeout=timeout, open=True
            )
            return self._pool

    def _migrate(self, connection: Any) -> None:
        _take_turn(connection, "migrations", self._storage.timeout)
        run = Transaction(connection).execute
        run("CREATE TABLE IF NOT EXISTS moviefinder_stores (name TEXT PRIMARY KEY, version INT)")
        run("INSERT INTO moviefinder_stores VALUES (?, 0) ON CONFLICT DO NOTHING", [self._name])
        [(version,)] = run("SELECT version FROM moviefinder_stores WHERE name = ?", [self._name])
        for statement in _pending(self._migrations, version, f"The {self._name} store"):
            run(
                re.sub(r"\b(INTEGER|REAL|BLOB)\b", lambda kind: _POSTGRES_TYPES[kind[0]], statement)
            )
        sql = "UPDATE moviefinder_stores SET version = ? WHERE name = ?"
        run(sql, [len(self._migrations), self._name])


def _take_turn(connection: Any, key: str, timeout: float) -> None:
    connection.execute(f"SET LOCAL lock_timeout = {max(1, round(timeout * 1000))}")
    connection.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [f"moviefinder/{key}"])
