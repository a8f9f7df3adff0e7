import pytest
from fake_tmdb import FakeTmdb, error, movie

from moviefinder import MovieFinder, Settings

PATIENT = {"timeout": 30, "deadline": 60, "max_backoff": 0.01, "requests_per_second": 1000}


@pytest.fixture
def tmdb():
    films = [
        movie(1, "Jaws", 1975, stream=["Netflix"]),
        movie(2, "Unreleased Elsewhere", 2026),
        movie(3, "Aliens", 1986, stream=["Hulu"]),
        movie(4, "The Thing", 1982, stream=["Netflix"]),
        movie(5, "Monsters, Inc.", 2001, certification="R"),
    ]
    return FakeTmdb(films, trending=[2, 1, 3])


@pytest.fixture
def lists(settings, tmdb, serve):
    with MovieFinder(Settings(tmdb=tmdb.settings(serve(tmdb), **PATIENT))) as finder:
        yield finder.recommendations()


def test_trending_films_come_in_tmdbs_order_even_if_the_catalogue_lacks_them(lists):
    found = lists.trending()
    assert [each["title"] for each in found] == ["Unreleased Elsewhere", "Jaws", "Aliens"]
    assert found[0]["evidence"][0] == "Trending on TMDB, at number 1"


def test_popular_films_stand_in_while_tmdb_is_down(lists, tmdb):
    tmdb.fault = lambda request: error(500)
    found = lists.trending()
    assert len(found) == 3
    assert "did not arrive" in " ".join(found.notices)


def test_a_streaming_service_is_checked(lists):
    found = [each["title"] for each in lists.similar("Alien", wishes="on Netflix")]
    assert "The Thing" in found
    assert {*found} <= {"The Thing", "Jaws"}


def test_an_age_rating_overrules_the_genre(lists):
    def titles(wishes):
        return [each["title"] for each in lists.similar("Toy Story", 8, wishes)]

    assert "Monsters, Inc." in titles("")
    assert "Monsters, Inc." not in titles("family-friendly")
