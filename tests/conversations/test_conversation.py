import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from postgres_server import postgres, postgres_url  # noqa: F401

from moviefinder import MovieFinder, Settings
from moviefinder.errors import ConflictError, NotFoundError, StorageError

SHARK = "a shark attacks swimmers at a beach town"
DAY = "a weatherman lives the same day again and again"


@pytest.fixture(params=["sqlite", "postgres"])
def stored(request, settings):
    if request.param == "sqlite":
        return Settings(storage={"timeout": 20})
    return Settings(
        storage={"postgres_url": request.getfixturevalue("postgres_url"), "timeout": 20}
    )


@pytest.fixture
def finder(stored):
    with MovieFinder(stored) as opened:
        yield opened


def checkpoint_rows(settings):
    """How many rows each of the checkpointer's tables holds."""
    if url := settings.storage.postgres_url:
        import psycopg

        connection = psycopg.connect(url.get_secret_value())
        tables = ("checkpoints", "checkpoint_writes", "checkpoint_blobs")
    else:
        connection = sqlite3.connect(settings.home / "checkpoints.sqlite")
        tables = ("checkpoints", "writes")
    with closing(connection):
        return [connection.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables]


def messages(conversation):
    return [turn["message"] for turn in conversation.turns()]


def test_a_conversation_goes_on_in_another_finder(finder, stored):
    conversation = finder.conversation()
    conversation.send("hello")
    shown = conversation.send(SHARK)
    with MovieFinder(stored) as other:
        resumed = other.conversation(conversation.id, create=False)
        assert resumed.send("1").confirmed == shown.candidates[0]
        assert resumed.turns()[1] == {"message": SHARK, "reply": shown.to_json()}
    [summary] = finder.conversations()
    assert (summary["title"], summary["turns"], summary["phase"]) == (SHARK, 3, "qa")


def test_a_conversation_is_its_users_alone(finder):
    finder.conversation("mine", user="ann").send(SHARK)
    assert finder.conversations(user="bob") == []
    for create in (True, False):
        with pytest.raises(NotFoundError):
            finder.conversation("mine", user="bob", create=create)


def test_only_the_last_checkpoint_is_kept_and_it_is_whole(finder, stored):
    conversation = finder.conversation()
    shown = conversation.send(SHARK).candidates
    conversation.send("hello")
    early = checkpoint_rows(stored)
    for _ in range(4):
        conversation.send("hello")
    assert checkpoint_rows(stored) == early
    assert early[0] == 1
    assert conversation.send("1").confirmed == shown[0]


def test_deleting_leaves_nothing(finder, stored):
    conversation = finder.conversation()
    conversation.send(SHARK)
    conversation.delete()
    assert finder.conversations() == conversation.turns() == []
    assert not any(checkpoint_rows(stored))
    with pytest.raises(NotFoundError):
        conversation.send(DAY)


def test_deleting_in_mid_turn_leaves_nothing(finder, stored):
    conversation = finder.conversation()
    events = conversation.stream(SHARK)
    next(events)
    conversation.delete()
    with pytest.raises(ConflictError):
        list(events)
    assert not any(checkpoint_rows(stored))


@pytest.mark.parametrize("stages", [1, 3, 6])
def test_a_turn_that_is_broken_off_leaves_no_trace(finder, stages):
    conversation, control = finder.conversation(), finder.conversation()
    conversation.send(SHARK)
    control.send(SHARK)
    with closing(conversation.stream(f"none of these, {DAY}")) as events:
        assert all(next(events)["type"] == "stage" for _ in range(stages))
    assert conversation.send("it was a thriller") == control.send("it was a thriller")
    assert messages(conversation) == messages(control)


def test_messages_sent_at_once_are_all_taken_one_after_another(finder):
    conversation, texts = finder.conversation(), [SHARK, DAY, "not 1", "hello", "it was a comedy"]
    with ThreadPoolExecutor(len(texts)) as pool:
        list(pool.map(conversation.send, texts))
    assert sorted(messages(conversation)) == sorted(texts)
    replay = finder.conversation()
    for turn in conversation.turns():
        assert replay.send(turn["message"]).to_json() == turn["reply"]


def test_of_two_workers_at_once_the_slower_is_refused(finder, stored):
    conversation = finder.conversation()
    conversation.send(SHARK)
    slow = conversation.stream("none of these")
    next(slow)
    with MovieFinder(stored) as other:
        chosen = other.conversation(conversation.id).send("1").confirmed
    with pytest.raises(ConflictError, match="Send it again"):
        list(slow)
    assert messages(conversation) == [SHARK, "1"]
    assert checkpoint_rows(stored)[0] == 1
    assert conversation.send("who directed it?").confirmed == chosen


def test_a_message_that_waits_too_long_is_refused(settings):
    with MovieFinder(Settings(storage={"timeout": 0.2})) as finder:
        conversation = finder.conversation()
        slow = conversation.stream(SHARK)
        next(slow)
        with pytest.raises(ConflictError, match="still being answered"):
            conversation.send(DAY)
        list(slow)
        assert messages(conversation) == [SHARK]


def test_workers_that_start_together_share_an_empty_store(stored):
    together = threading.Barrier(4)

    def greet(_):
        with MovieFinder(stored) as finder:
            together.wait()
            return finder.conversation().send("hello").error

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(greet, range(4))) == [None] * 4


def test_text_that_no_database_takes_is_cleaned(finder):
    conversation = finder.conversation()
    assert conversation.send(f"{SHARK}\0 \ud800").candidates
    assert messages(conversation) == [f"{SHARK} ?"]


def test_postgres_going_away_in_mid_turn_loses_only_that_turn(settings, postgres, postgres_url):  # noqa: F811
    with MovieFinder(Settings(storage={"postgres_url": postgres_url, "timeout": 3})) as finder:
        conversation = finder.conversation()
        shown = conversation.send(SHARK).candidates
        events = conversation.stream("none of these")
        next(events)
        postgres.stop()
        try:
            with pytest.raises(StorageError, match="PostgreSQL") as failure:
                list(events)
        finally:
            postgres.start()
        assert "hunter2" not in str(failure.value)
        assert conversation.send("1").confirmed == shown[0]


def test_a_damaged_checkpoint_file_is_named(settings):
    (settings.home / "checkpoints.sqlite").write_bytes(b"not a database" * 100)
    with MovieFinder(settings) as finder, pytest.raises(StorageError, match=r"checkpoints\.sqlite"):
        finder.conversation()


def test_an_action_goes_by_id_whatever_the_list_has_become(finder):
    conversation = finder.conversation()
    meant = conversation.send("men on a boat hunt a huge animal").candidates[1]
    assert conversation.send("none of these").turned_down[1]["film_id"] == meant["film_id"]
    reply = conversation.send("2", action={"confirm": meant["film_id"]})
    assert reply.confirmed["film_id"] == meant["film_id"]
    assert "An action has" in conversation.send("2", action={"dance": "x"}).error
