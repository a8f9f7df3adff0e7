import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from redis_server import RedisServer
from waiting import eventually

from moviefinder.errors import ConfigError
from moviefinder.infra.cache import MemoryCache, open_cache
from moviefinder.infra.metrics import REGISTRY
from moviefinder.settings import Settings


def redis_cache(url, **more):
    return closing(open_cache(Settings(cache={"redis_url": url, "timeout": 5} | more).cache))


def redis_errors():
    name = "moviefinder_upstream_errors_total"
    return REGISTRY.get_sample_value(name, {"service": "redis"}) or 0


@pytest.fixture
def redis():
    with RedisServer() as server:
        yield server


@pytest.fixture(params=["memory", "redis"])
def cache(request):
    url = request.getfixturevalue("redis").url if request.param == "redis" else None
    with redis_cache(url) as opened:
        yield opened


def test_values_come_back_as_copies_of_plain_json(cache):
    cache.set("key \ud800", {"cast": ("Zoë",), "none": None}, 60)
    cache.get("key \ud800")["cast"].append("changed")
    cache.set("empty", {}, 60)
    assert cache.get("key \ud800") == {"cast": ["Zoë"], "none": None}
    assert cache.get("empty") == {}
    assert cache.get("other") is None


def test_values_expire(cache):
    cache.set("brief", 1, 0.01)
    cache.set("lasting", 2, 60)
    time.sleep(0.05)
    assert (cache.get("brief"), cache.get("lasting")) == (None, 2)


def test_threads_share_a_cache(cache):
    def round_trip(number):
        cache.set(f"key{number}", number, 60)
        return cache.get(f"key{number}")

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(round_trip, range(200))) == list(range(200))


def test_memory_drops_the_least_recently_used():
    cache = MemoryCache(max_entries=2)
    cache.set("a", 1, 60)
    cache.set("b", 2, 60)
    cache.get("a")
    cache.set("c", 3, 60)
    assert [cache.get(key) for key in "abc"] == [1, None, 3]


def test_a_frozen_redis_costs_one_failed_call_and_memory_serves(redis):
    redis.freeze()
    before = redis_errors()
    with redis_cache(redis.url, timeout=0.1, retry_after=60) as cache:
        for number in range(20):
            cache.set("key", number, 60)
            assert cache.get("key") == number
            assert cache.take_turn("tmdb", 1) == 0
    assert redis_errors() == before + 1


def test_redis_goes_away_and_comes_back(redis):
    with redis_cache(redis.url, retry_after=0.05) as cache, redis_cache(redis.url) as other:
        cache.set("before", 1, 60)
        redis.stop()
        assert cache.get("before") is None
        redis.start()
        other.set("after", 2, 60)
        assert eventually(lambda: cache.get("after")) == 2


def test_a_limit_is_shared_between_clients(redis):
    with redis_cache(redis.url) as first, redis_cache(redis.url) as second:
        assert first.take_turn("tmdb", 1) == 0
        assert 0 < second.take_turn("tmdb", 1) <= 1
        assert second.take_turn("another", 1) == 0
        eventually(lambda: second.take_turn("tmdb", 1) == 0)


def test_a_value_that_is_not_json_is_a_miss(redis):
    from redis import Redis

    with redis_cache(redis.url) as cache, Redis.from_url(redis.url) as raw:
        cache.set("key", 1, 60)
        raw.set(raw.keys()[0], b"\xff{")
        assert cache.get("key") is None


def test_a_bad_url_is_refused_without_its_password():
    pytest.importorskip("redis")
    with pytest.raises(ConfigError, match=r"cache\.redis_url") as refusal:
        redis_cache("rdis://:hunter2@127.0.0.1")
    assert "hunter2" not in str(refusal.value)


def test_a_missing_client_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(ConfigError, match="redis extra"):
        redis_cache("redis://127.0.0.1")
