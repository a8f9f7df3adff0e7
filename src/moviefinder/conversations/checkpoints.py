"""LangGraph's own checkpointer, on SQLite or on PostgreSQL."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from filelock import FileLock
from langgraph.checkpoint.base import BaseCheckpointSaver

from moviefinder.errors import StorageError
from moviefinder.settings import Settings


def open_checkpointer(settings: Settings, closing: ExitStack) -> BaseCheckpointSaver[Any]:
    with storage_errors(settings):
        if url := settings.storage.postgres_url:
            return _postgres(url.get_secret_value(), settings.storage.timeout, closing)
        return _sqlite(settings, closing)


@contextmanager
def storage_errors(settings: Settings) -> Iterator[None]:
    psycopg = sys.modules.get("psycopg")
    try:
        yield
    except sqlite3.Error as error:
        raise StorageError(
            f"Cannot use {settings.home / 'checkpoints.sqlite'}: {error}. Check that the folder is "
            "writable and has room. If the file is damaged, restore it or move it away."
        ) from error
    except psycopg.Error if psycopg else ():
        # The driver's message can quote the address, which can hold a password.
        raise StorageError(
            "Cannot use PostgreSQL for conversations. "
            "Check that the server is running and that storage.postgres_url is right."
        ) from None


def _sqlite(settings: Settings, closing: ExitStack) -> BaseCheckpointSaver[Any]:
    from langgraph.checkpoint.sqlite import SqliteSaver

    path, timeout = settings.home / "checkpoints.sqlite", settings.storage.timeout
    connection = sqlite3.connect(path, timeout, check_same_thread=False)
    closing.callback(connection.close)
    connection.execute("PRAGMA secure_delete = ON")
    saver = SqliteSaver(connection)
    with FileLock(settings.home / "stores.lock"):  # Two processes cannot both switch to WAL.
        saver.setup()
    return saver


def _postgres(url: str, timeout: float, closing: ExitStack) -> BaseCheckpointSaver[Any]:
    from langgraph.checkpoint.postgres import PostgresSaver
    from psycopg.rows import dict_row
    from psycopg_pool import ConnectionPool

    pool: Any = ConnectionPool(
        url,
        kwargs={"autocommit": True, "row_factory": dict_row, "prepare_threshold": 0},
        min_size=1,
        max_size=4,
        timeout=timeout,
        reconnect_timeout=timeout,
        check=ConnectionPool.check_connection,
        open=True,
    )
    closing.callback(pool.close)
    saver = PostgresSaver(pool)
    saver.setup()
    return saver
