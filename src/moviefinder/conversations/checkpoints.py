"""LangGraph's own checkpointer, on SQLite or on PostgreSQL."""

import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from filelock import FileLock, Timeout

from moviefinder.errors import ConfigError, StorageError
from moviefinder.settings import Settings

_SQLITE_DISCARD = (
    "DELETE FROM checkpoints WHERE thread_id = :thread AND checkpoint_id = :checkpoint",
    "DELETE FROM writes WHERE thread_id = :thread AND checkpoint_id = :checkpoint",
)
# Checkpoints share the values that did not change between them.
_POSTGRES_DISCARD = (
    """
    WITH gone AS (
        DELETE FROM checkpoints WHERE thread_id = %(thread)s AND checkpoint_id = %(checkpoint)s
        RETURNING checkpoint -> 'channel_versions' AS versions
    )
    DELETE FROM checkpoint_blobs value USING gone
    WHERE value.thread_id = %(thread)s AND gone.versions ->> value.channel = value.version
    AND NOT EXISTS (
        SELECT FROM checkpoints other
        WHERE other.thread_id = %(thread)s AND other.checkpoint_id <> %(checkpoint)s
        AND other.checkpoint -> 'channel_versions' ->> value.channel = value.version
    )
    """,
    "DELETE FROM checkpoint_writes WHERE thread_id = %(thread)s AND checkpoint_id = %(checkpoint)s",
)


class Checkpoints:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._path = settings.home / "checkpoints.sqlite"
        with self.explained(), ExitStack() as opened:
            connect = self._postgres if settings.storage.postgres_url else self._sqlite
            self.saver: Any = connect(opened)
            self._opened = opened.pop_all()

    def discard(self, thread: str, checkpoint: str) -> None:
        """Delete one checkpoint. LangGraph can keep only the newest, which may be a lost turn's."""
        names = {"thread": thread, "checkpoint": checkpoint}
        on_postgres = self._settings.storage.postgres_url
        with (
            self.explained(),
            self.saver.conn.connection() if on_postgres else self.saver.cursor() as runner,
        ):
            for statement in _POSTGRES_DISCARD if on_postgres else _SQLITE_DISCARD:
                runner.execute(statement, names)

    def delete(self, thread: str) -> None:
        with self.explained():
            self.saver.delete_thread(thread)

    def close(self) -> None:
        self._opened.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, Timeout) as error:
            raise StorageError(
                f"Cannot use {self._path}: {error}. Check that the folder is writable and has "
                "room. If the file is damaged, restore it or move it away."
            ) from error
        except getattr(sys.modules.get("psycopg"), "Error", ()):
            # The driver's message can quote the address, which can hold a password.
            raise StorageError(
                "Cannot use PostgreSQL for conversations. "
                "Check that the server is running and that storage.postgres_url is right."
            ) from None

    def _sqlite(self, opened: ExitStack) -> Any:
        from langgraph.checkpoint.sqlite import SqliteSaver

        timeout = self._settings.storage.timeout
        connection = sqlite3.connect(self._path, timeout, check_same_thread=False)
        opened.callback(connection.close)
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        saver = SqliteSaver(connection)
        # Two processes cannot both switch to WAL.
        with FileLock(self._path.with_name("stores.lock"), timeout):
            saver.setup()
        return saver

    def _postgres(self, opened: ExitStack) -> Any:
        try:
            from langgraph.checkpoint.postgres import PostgresSaver
        except ImportError:
            raise ConfigError(
                "storage.postgres_url needs the postgres extra. Install moviefinder with it."
            ) from None
        import psycopg
        from psycopg.rows import dict_row
        from psycopg_pool import ConnectionPool

        storage = self._settings.storage
        url = storage.postgres_url.get_secret_value() if storage.postgres_url else ""
        options: dict[str, Any] = {
            "autocommit": True,
            "prepare_threshold": None,  # Behind PgBouncer the next statement may run elsewhere.
            "row_factory": dict_row,
            "connect_timeout": max(2, round(storage.timeout)),
            "tcp_user_timeout": round(storage.timeout * 1000),
        }
        holder: Any
        connection: Any
        # The lock is a transaction's, as a session's would stay behind in PgBouncer's pool.
        with psycopg.connect(url, **options) as holder, holder.transaction():
            # Set-up builds indexes concurrently, and would deadlock with a blocking wait for it.
            lock = "SELECT pg_try_advisory_xact_lock(hashtext('moviefinder/checkpoints')) AS taken"
            deadline = time.monotonic() + storage.timeout
            while not holder.execute(lock).fetchone()["taken"]:
                if time.monotonic() > deadline:
                    raise StorageError("Another process is preparing PostgreSQL. Try again.")
                time.sleep(0.05)
            with psycopg.connect(url, **options) as connection:
                PostgresSaver(connection).setup()
        # The saver does one thing at a time. The pool is there to replace a broken connection.
        pool: Any = ConnectionPool(
            url,
            kwargs=options,
            min_size=1,
            timeout=storage.timeout,
            reconnect_timeout=storage.timeout / 4,
            check=ConnectionPool.check_connection,
            open=True,
        )
        opened.callback(pool.close)
        return PostgresSaver(pool)
