import pytest
from fake_tmdb import FakeTmdb, movie

from moviefinder.infra.cache import MemoryCache
from moviefinder.metadata.service import Metadata
from moviefinder.settings import Settings


@pytest.fixture
def open_metadata():
    opened = []

    def open_one(cache=None, **settings):
        opened.append(Metadata(Settings(**settings), cache or MemoryCache()))
        return opened[-1]

    yield open_one
    for metadata in opened:
        metadata.close()


@pytest.fixture
def tmdb(serve):
    """A fake TMDB that knows "Film 1" to "Film 40" of 1999, with its `server`."""
    fake = FakeTmdb(movie(n, f"Film {n}", 1999, imdb_id=f"tt{n:07}") for n in range(1, 41))
    fake.server = serve(fake)
    return fake


@pytest.fixture
def with_tmdb(open_metadata, tmdb):
    """Opens a service on the fake, with limits so wide that a busy machine trips none."""

    def open_one(cache=None, **more):
        patient = {"timeout": 30, "deadline": 30, "max_backoff": 0.01, "requests_per_second": 1000}
        return open_metadata(cache, tmdb=tmdb.settings(tmdb.server, **patient | more))

    return open_one
