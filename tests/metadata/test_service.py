import asyncio
import logging
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fake_tmdb import KEY, TOKEN, error
from loopback import Response
from redis_server import RedisServer
from waiting import eventually

from moviefinder.catalog.film import Film
from moviefinder.errors import ServiceError
from moviefinder.infra.cache import MemoryCache, open_cache
from moviefinder.infra.metrics import REGISTRY
from moviefinder.metadata.facts import catalog_facts
from moviefinder.settings import Settings

FILMS = [Film(f"enwiki:{n}", f"Film {n}", 1999, tmdb_id=n, runtime=90) for n in range(1, 41)]


def sources(metadata, films):
    return [facts["rating_source"] for facts in metadata.facts(films)[0]]


def test_with_nothing_configured_there_is_no_thread_and_no_http_client():
    script = """
import sys, threading
from moviefinder.infra.cache import MemoryCache
from moviefinder.catalog.film import Film
from moviefinder.metadata.service import Metadata
from moviefinder.settings import Settings

metadata = Metadata(Settings(), MemoryCache())
[facts], notices = metadata.facts([Film("enwiki:1", "Title", runtime=90)])
metadata.prefetch_trending(wait=True)
assert facts["runtime"] == 90 and not notices and "own facts" in metadata.check()
assert not (metadata.has_tmdb or metadata.trending() or metadata.film("tmdb:1"))
assert not metadata.find_film("Title", None)
assert threading.active_count() == 1 and "httpx" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_films_are_fetched_at_the_same_time(with_tmdb, tmdb):
    together = threading.Barrier(5, timeout=20)

    def wait_for_the_others(request):
        together.wait()

    tmdb.fault = wait_for_the_others
    assert sources(with_tmdb(retries=0), FILMS[:5]) == ["TMDB"] * 5


def test_callers_may_be_threads_or_run_event_loops(with_tmdb):
    metadata = with_tmdb()

    async def poster(film):
        return metadata.facts([film])[0][0]["poster"]

    with ThreadPoolExecutor(8) as pool:
        posters = list(pool.map(lambda film: asyncio.run(poster(film)), FILMS))
    assert [url.rpartition("/")[2] for url in posters] == [f"poster{n}.jpg" for n in range(1, 41)]


@pytest.mark.parametrize(
    "reply",
    [error(500), error(400), Response(b"<html>"), [1, 2], {"id": 2, "credits": "none"}],
    ids=["500", "400", "html", "list", "wrong type"],
)
def test_one_films_failure_touches_no_other(with_tmdb, tmdb, reply):
    def degraded():
        return REGISTRY.get_sample_value("moviefinder_degraded_total", {"part": "metadata"}) or 0

    tmdb.fault = lambda request: reply if request.path == "/3/movie/2" else None
    metadata, before = with_tmdb(), degraded()
    facts, [notice] = metadata.facts(FILMS[:3])
    assert [one["runtime"] for one in facts] == [101, 90, 101]
    assert notice.endswith("Some of the facts shown are the catalogue's own.")
    assert degraded() == before + 1
    assert sources(metadata, FILMS[:3]) == ["TMDB", None, "TMDB"]
    assert sources(metadata, FILMS[3:4]) == ["TMDB"]


def test_a_film_that_hangs_is_given_up_at_the_deadline(with_tmdb, tmdb):
    tmdb.fault = lambda r: tmdb.server.closing.wait() if r.path == "/3/movie/2" else None
    facts, [notice] = with_tmdb(deadline=2).facts(FILMS[:3])
    assert [one["runtime"] for one in facts] == [101, 90, 101]
    assert "did not answer within 2 s" in notice


def test_passing_faults_are_retried_up_to_the_limit(with_tmdb, tmdb):
    faults = [error(429, 25), error(503)]
    tmdb.fault = lambda request: faults.pop() if faults else None
    assert sources(with_tmdb(retries=2), FILMS[:1]) == ["TMDB"]
    tmdb.fault = lambda request: error(503)
    assert sources(with_tmdb(retries=2), FILMS[:1]) == [None]
    assert len(tmdb.server.requests) == 6


def test_a_short_retry_after_is_waited_out(with_tmdb, tmdb):
    times = []
    tmdb.fault = lambda request: (
        times.append(time.monotonic())
        or (error(429, 25, Retry_After=1) if len(times) == 1 else None)
    )
    assert sources(with_tmdb(max_backoff=1.5), FILMS[:1]) == ["TMDB"]
    assert times[1] - times[0] >= 1


def test_a_long_retry_after_is_honoured_without_waiting(with_tmdb, tmdb):
    tmdb.fault = lambda request: error(429, 25, Retry_After=600)
    metadata = with_tmdb(retry_after=0)
    for film in FILMS[:3]:
        assert "limiting requests" in metadata.facts([film])[1][0]
    assert len(tmdb.server.requests) == 1


def test_a_tmdb_that_is_down_is_left_alone_while_the_cache_serves(with_tmdb, tmdb):
    metadata = with_tmdb(retries=0, retry_after=600)
    metadata.facts(FILMS[:1])
    tmdb.fault = lambda request: error(503)
    metadata.facts(FILMS[1:2])
    assert sources(metadata, FILMS[:4]) == ["TMDB", None, None, None]
    assert metadata.find_film("Film 5", 1999) is None
    assert len(tmdb.server.requests) == 2


def test_tmdb_comes_back_without_a_restart(with_tmdb, tmdb):
    metadata = with_tmdb(retries=0, retry_after=0.1)
    tmdb.fault = lambda request: error(503)
    assert sources(metadata, FILMS[:1]) == [None]
    tmdb.fault = lambda request: None
    eventually(lambda: metadata.facts(FILMS[:1])[1] == [])


def test_threads_share_one_rate_limit(with_tmdb):
    metadata, start = with_tmdb(requests_per_second=20), time.monotonic()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda film: sources(metadata, [film]), FILMS))
    assert found == [["TMDB"]] * 40
    assert time.monotonic() - start >= 0.95  # A burst of 20, then 20 more in a second.


def test_workers_share_limit_and_cache_through_redis_and_outlive_it(with_tmdb, tmdb):
    with RedisServer() as redis:
        shared = Settings(cache={"redis_url": redis.url, "timeout": 5}).cache
        with closing(open_cache(shared)) as one, closing(open_cache(shared)) as other:
            workers = [with_tmdb(cache, requests_per_second=10) for cache in (one, other)]
            start = time.monotonic()
            with ThreadPoolExecutor(2) as pool:
                found = list(pool.map(sources, workers, [FILMS[:10], FILMS[10:20]]))
            assert found == [["TMDB"] * 10] * 2
            assert time.monotonic() - start >= 0.95  # Each alone would fit in its own burst.
            assert sources(workers[0], FILMS[:20]) == ["TMDB"] * 20
            assert len(tmdb.server.requests) == 20
            redis.stop()
            assert sources(workers[0], FILMS[20:22]) == ["TMDB"] * 2


@pytest.mark.parametrize("key", [KEY, TOKEN, "wrong-key", f"{TOKEN}\x00é"])
def test_keys_reach_no_log_error_or_cache(with_tmdb, tmdb, caplog, key):
    class RecordingCache(MemoryCache):
        def set(self, key, value, ttl):
            seen.append(f"{key} {value}")

    seen = []
    caplog.set_level(logging.DEBUG)
    metadata = with_tmdb(RecordingCache(), api_key=key, retry_after=0)
    seen += metadata.facts(FILMS[:1])[1]
    tmdb.fault = lambda request: Response(f"Error at {request.query}".encode(), 500)
    seen += metadata.facts(FILMS[:1])[1]
    with pytest.raises(ServiceError) as failure:
        metadata.check()
    seen += traceback.format_exception(failure.value)
    assert caplog.text
    assert key[:9] not in caplog.text + "".join(seen)


def test_check_tries_the_key(with_tmdb, tmdb):
    assert with_tmdb().check() == "TMDB accepts the key (region US)"
    with pytest.raises(ServiceError, match="Check TMDB_API_KEY"):
        with_tmdb(api_key="wrong").check()
    with pytest.raises(ServiceError, match=r"tmdb\.base_url"):
        with_tmdb(base_url=tmdb.server.url).check()


def test_closing_frees_a_waiting_caller_and_ends_the_thread(with_tmdb, tmdb):
    tmdb.fault = lambda request: tmdb.server.closing.wait()
    metadata, own_facts = with_tmdb(), [catalog_facts(FILMS[0])]
    others = set(threading.enumerate())
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(metadata.facts, FILMS[:1])
        eventually(lambda: tmdb.server.requests)
        metadata.close()
        assert waiting.result(20)[0] == own_facts
    assert metadata.facts(FILMS[:1])[0] == own_facts
    metadata.prefetch_trending(wait=True)
    assert "outside-calls" not in {thread.name for thread in set(threading.enumerate()) - others}
