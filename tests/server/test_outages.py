"""Each outside part is slow, goes away or comes back, and the server is never restarted."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from fake_openai import Script, refusal
from fake_tmdb import FakeTmdb, error, movie
from model_scripts import comparing
from postgres_server import postgres, postgres_url  # noqa: F401
from redis_server import RedisServer
from served import SHARK, VAGUE, synthesiser_at
from waiting import eventually

from benchmarks.server_process import ServerProcess

SLOW_TURNS = 45  # More than the threads that FastAPI has by default.


def jaws_at_tmdb():
    return FakeTmdb([movie(578, "Jaws", 1975, imdb_id="tt0073195")])


def first_turn(api):
    return api.say(api.start(), SHARK)


def has_trailer(reply):
    return bool(reply["candidates"][0]["facts"]["trailer"])


def test_tmdb_goes_away_and_comes_back(start, serve):
    tmdb = jaws_at_tmdb()
    api = start(tmdb=tmdb.settings(serve(tmdb), retry_after=0.2, retries=0, cache_ttl=0.001))
    assert has_trailer(first_turn(api))
    tmdb.fault = lambda request: error(503)
    reply = first_turn(api)
    assert not has_trailer(reply)
    assert any("TMDB" in notice for notice in reply["notices"])
    assert api.get("/ready").is_success
    tmdb.fault = lambda request: None
    eventually(lambda: has_trailer(first_turn(api)))


def test_the_model_goes_away_and_comes_back(start, serve):
    script = Script(synthesiser=comparing)
    api = start(llm=synthesiser_at(serve(script.handler), retry_after=0.2))
    assert "I recommend Jaws" in first_turn(api)["text"]
    script.replies["synthesiser"] = refusal(503)
    reply = first_turn(api)
    assert reply["candidates"][0]["title"] == "Jaws"
    assert "I went on without it" in reply["text"]
    script.replies["synthesiser"] = comparing
    eventually(lambda: "I recommend Jaws" in first_turn(api)["text"])


@pytest.mark.parametrize("slow", ["model", "tmdb"])
def test_a_slow_service_holds_up_nobody_else(start, serve, slow):
    released, tmdb = threading.Event(), jaws_at_tmdb()
    if slow == "model":
        script = Script(synthesiser=lambda call: released.wait(90) and comparing(call))
        api = start(llm=synthesiser_at(serve(script.handler), synthesiser={"timeout": 90}))
    else:
        tmdb.fault = lambda request: released.wait(90) and None
        api = start(tmdb=tmdb.settings(serve(tmdb), timeout=90, deadline=90))
    streams = [api.events(api.start(), SHARK) for _ in range(SLOW_TURNS)]
    stuck_at = ("stage", {"stage": "present" if slow == "model" else "enrich"})
    try:
        assert all(stuck_at in events for events in streams)
        assert api.say(api.start(), "hello")["text"].startswith("Hello")
        assert api.json("GET", f"search?q={VAGUE}")
        assert sum(each["turns"] for each in api.json("GET", "conversations")) == 1
    finally:
        released.set()
    assert [[*events][-1][0] for events in streams] == ["reply"] * SLOW_TURNS


@pytest.fixture
def workers(settings, serve, postgres_url):  # noqa: F811
    """Two server processes on one PostgreSQL, one Redis and one TMDB."""
    tmdb = serve(jaws_at_tmdb())
    with RedisServer() as redis, ExitStack() as running:
        sections = {
            "storage": {"postgres_url": postgres_url},
            "cache": {"redis_url": redis.url, "retry_after": 0.2, "timeout": 5},
            "tmdb": FakeTmdb.settings(tmdb, timeout=30, deadline=30),
        }
        servers = [running.enter_context(ServerProcess(settings.home, **sections)) for _ in "12"]
        yield [server.client for server in servers], redis, tmdb
        assert not any("hunter2" in server.log() for server in servers)


def lookups_of_jaws(tmdb):
    return sum(request.path == "/3/movie/578" for request in tmdb.requests)


def test_two_processes_take_turns_in_one_conversation(workers, home):
    (one, two), _, tmdb = workers
    conversation = one.start()
    assert has_trailer(two.say(conversation, SHARK))
    assert one.say(conversation, "1")["confirmed"]["title"] == "Jaws"
    assert "Some Director" in two.say(conversation, "who directed it?")["text"]
    one.say(conversation, "I loved it")
    assert [film["title"] for film in two.json("GET", "preferences")] == ["Jaws"]
    assert has_trailer(first_turn(one))
    assert lookups_of_jaws(tmdb) == 1

    texts = [f"{VAGUE}, {number} of them" for number in range(8)]
    with ThreadPoolExecutor(len(texts)) as pool:
        answers = list(
            pool.map(lambda api, text: api.tell(conversation, text), [one, two] * 4, texts)
        )
    assert {answer.status_code for answer in answers} <= {200, 409}
    taken = [text for text, answer in zip(texts, answers, strict=True) if answer.is_success]
    assert sorted(one.messages(conversation)[4:]) == taken != []
    assert not [*home.glob("*.sqlite")]


def test_redis_and_postgres_go_away_and_come_back(workers, postgres):  # noqa: F811
    (one, two), redis, tmdb = workers
    conversation = one.start()
    assert has_trailer(one.say(conversation, SHARK))
    redis.stop()
    assert has_trailer(first_turn(two))
    assert lookups_of_jaws(tmdb) == 2
    assert 'degraded_total{part="cache"} 1' in two.get("/metrics").text
    redis.start()
    from redis import Redis

    with Redis.from_url(redis.url) as watcher:
        eventually(lambda: first_turn(two) and watcher.keys("*tmdb*"))

    one.json("POST", "preferences", {"film": "Alien", "preference": "liked"})
    postgres.stop()
    try:
        for refused in (one.tell(conversation, "not 1"), one.get("preferences"), two.get("/ready")):
            assert (refused.status_code, refused.json()["error"]) == (503, "unavailable")
            assert "hunter2" not in refused.text
        assert two.json("GET", f"search?q={VAGUE}")
    finally:
        postgres.start()
    assert two.say(conversation, "1")["confirmed"]["title"] == "Jaws"
    assert one.say(conversation, "thanks")["phase"] == "qa"
    assert one.messages(conversation) == [SHARK, "1", "thanks"]
    assert len(one.json("GET", "preferences")) == 1
