import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from postgres_server import postgres, postgres_url  # noqa: F401

from moviefinder.errors import ConfigError, InputError, StorageError
from moviefinder.infra.database import Database
from moviefinder.settings import Settings

FIRST = "CREATE TABLE notes (name TEXT PRIMARY KEY, n INTEGER); CREATE INDEX by_n ON notes (n)"
SECOND = "ALTER TABLE notes ADD at REAL; ALTER TABLE notes ADD body BLOB"


@pytest.fixture(params=["sqlite", "postgres"])
def storage(request):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    return {"postgres_url": url}


@pytest.fixture
def open_store():
    opened = []

    def open_one(storage, *migrations):
        opened.append(Database(Settings(storage=storage), "notes", migrations or [FIRST]))
        return opened[-1]

    yield open_one
    for db in opened:
        db.close()


def write(db, name="a", n=1):
    with db.transaction() as tx:
        tx.execute("INSERT INTO notes (name, n) VALUES (?, ?)", [name, n])


def test_migrations_keep_data_and_a_newer_store_is_refused(open_store, storage):
    write(open_store(storage), "100% ?", 2**40)
    newer = open_store(storage, FIRST, SECOND)
    with newer.transaction() as tx:
        tx.execute("UPDATE notes SET at = ?, body = ? WHERE name LIKE '1%'", [1.7e9 + 0.25, b"\0"])
    assert newer.query("SELECT * FROM notes") == [("100% ?", 2**40, 1.7e9 + 0.25, b"\0")]
    with pytest.raises(StorageError, match=r"format 2.*Upgrade"):
        open_store(storage).query("SELECT * FROM notes")


def test_a_failed_transaction_leaves_nothing(open_store, storage):
    db = open_store(storage)
    with pytest.raises(KeyError), db.transaction() as tx:
        tx.execute_many("INSERT INTO notes VALUES (?, ?)", [("a", 1), ("b", 2)])
        raise KeyError
    assert db.query("SELECT * FROM notes") == []


def test_threads_take_turns(open_store, storage):
    stores = [open_store(storage), open_store(storage)]
    write(stores[0], n=0)

    def raise_by_one(number):
        with stores[number % 2].transaction() as tx:
            [(n,)] = tx.execute("SELECT n FROM notes")
            tx.execute("UPDATE notes SET n = ?", [n + 1])

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(raise_by_one, range(60)))
    assert stores[0].query("SELECT n FROM notes") == [(60,)]


def test_processes_can_create_one_store_at_once(open_store):
    script = f"""
import sys
from moviefinder.infra.database import Database
from moviefinder.settings import Settings
with Database(Settings(), "notes", [{FIRST!r}]).transaction() as tx:
    tx.execute("INSERT INTO notes VALUES (?, 1)", sys.argv[1:])
"""
    running = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert open_store({}).query("SELECT count(*) FROM notes") == [(3,)]


@pytest.mark.parametrize("text", ["a\0b", "\ud800"])
def test_text_that_cannot_be_stored_is_refused(open_store, storage, text):
    with pytest.raises(InputError, match="character"):
        write(open_store(storage), text)


def test_reading_creates_nothing(open_store, home):
    assert open_store({}).query("SELECT * FROM notes") == []
    assert not home.exists()


def test_damage_and_an_unusable_home_name_the_fix(open_store, home):
    home.write_text("a file, not a folder")
    with pytest.raises(StorageError, match="MOVIEFINDER_HOME"):
        write(open_store({}))
    home.unlink()
    home.mkdir()
    (home / "notes.sqlite").write_text("not a database" * 100)
    with pytest.raises(StorageError, match="damaged"):
        open_store({}).query("SELECT * FROM notes")


def test_a_busy_store_says_so(open_store):
    with open_store({}).transaction(), pytest.raises(StorageError, match=r"storage\.timeout"):
        write(open_store({"timeout": 0.05}))


def test_postgres_can_go_away_and_come_back(open_store, postgres, postgres_url):  # noqa: F811
    db = open_store({"postgres_url": postgres_url})
    write(db)
    postgres.stop()
    try:
        with pytest.raises(StorageError, match=r"refused.*server is running") as raised:
            write(db, "b")
    finally:
        postgres.start()
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))
    write(db, "c")
    postgres.stop()
    postgres.start()
    assert db.query("SELECT name FROM notes ORDER BY name") == [("a",), ("c",)]


def test_a_malformed_url_is_not_quoted(open_store):
    pytest.importorskip("psycopg")
    with pytest.raises(ConfigError, match="postgresql://") as raised:
        open_store({"postgres_url": "me:hunter2@db"}).query("SELECT 1")
    assert "hunter2" not in str(raised.value)
