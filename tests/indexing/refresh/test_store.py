import sqlite3
from contextlib import closing

import pytest

from moviefinder.catalog.film import Film
from moviefinder.errors import StorageError
from moviefinder.indexing.refresh.store import with_refreshed
from moviefinder.settings import Settings


def test_without_a_store_nothing_is_changed_or_written(home):
    films = [Film("enwiki:1", "Title")]
    assert with_refreshed(Settings(), films) is films
    assert not home.exists()


def test_a_newer_store_is_refused(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "refresh.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="Upgrade moviefinder"):
        with_refreshed(Settings(), [])
