import json

import pytest
from fake_tmdb import TOKEN, movie
from loopback import Response
from waiting import eventually

from moviefinder.catalog.film import Film
from moviefinder.infra.cache import MemoryCache
from moviefinder.metadata.facts import JUSTWATCH_CREDIT, TMDB_NOTICE, catalog_facts

FILM = Film("enwiki:1", "Film 1", 1999, tmdb_id=1, directors=("Our Director",), rating=4.0)


def paths(tmdb):
    return [request.path.removeprefix("/3") for request in tmdb.server.requests]


def found_id(metadata, film):
    [facts], notices = metadata.facts([film])
    assert notices == []
    return facts["trailer"] and int(facts["trailer"].rpartition("trailer")[2])


def test_one_request_gives_every_fact(with_tmdb, tmdb):
    [facts], notices = with_tmdb().facts([FILM])
    assert facts == {
        "roles": {"First Actor": "Hero"},
        "directors": ["Some Director"],
        "cast": ["First Actor", "Second Actor"],
        "genres": ["science fiction"],
        "countries": ["United States"],
        "languages": ["English", "French"],
        "runtime": 101,
        "rating": 7.3,
        "rating_source": "TMDB",
        "poster": f"{tmdb.server.url}/images/poster1.jpg",
        "trailer": "https://www.youtube.com/watch?v=trailer1",
        "age_rating": "PG-13",
        "watch": {
            "region": "US",
            "link": "https://www.themoviedb.org/movie/1/watch?locale=US",
            "stream": ["Streamly"],
            "rent": ["Rentbox"],
            "buy": ["Rentbox", "Discshop"],
        },
        "release_date": "1999-06-15",
        "tagline": "An invented tagline.",
        "budget": 5_000_000,
        "revenue": None,
        "credits": [TMDB_NOTICE, JUSTWATCH_CREDIT],
    }
    assert (notices, paths(tmdb)) == ([], ["/movie/1"])


def test_regions_do_not_share_cached_facts(with_tmdb):
    cache = MemoryCache()
    with_tmdb(cache).facts([FILM])
    [facts], _ = with_tmdb(cache, region="gb").facts([FILM])
    assert (facts["age_rating"], facts["watch"], facts["credits"]) == ("12A", None, [TMDB_NOTICE])


def test_the_catalogue_fills_what_tmdb_leaves_null(with_tmdb, tmdb):
    tmdb.movies[1] = dict.fromkeys(tmdb.movies[1]) | {"id": 1}
    [facts], _ = with_tmdb().facts([FILM])
    assert facts == catalog_facts(FILM) | {"credits": [TMDB_NOTICE]}
    assert (facts["rating"], facts["rating_source"]) == (8.0, "MovieLens")


def test_links_and_text_from_tmdb_are_checked(with_tmdb, tmdb):
    tmdb.movies[1] |= {"poster_path": '/x.jpg" onload="', "tagline": "\x1b[31mRed"}
    tmdb.movies[1]["watch/providers"]["results"]["US"]["link"] = "javascript:alert(1)"
    [facts], _ = with_tmdb().facts([FILM])
    assert (facts["poster"], facts["tagline"], facts["watch"]["link"]) == (None, "Red", None)


def test_a_token_goes_in_the_header(with_tmdb, tmdb):
    assert found_id(with_tmdb(api_key=TOKEN), FILM) == 1
    assert "api_key" not in tmdb.server.requests[0].query


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({"tmdb_id": 2, "title": "Another Name"}, 2),
        ({"tmdb_id": 999, "imdb_id": "tt0000003"}, 3),
        ({"tmdb_id": 2, "imdb_id": "tt0000003"}, 3),
        ({"tmdb_id": 2, "year": 1950}, None),
        ({"imdb_id": "tt7777777", "title": "Film 4"}, None),
        ({"title": "Film 4"}, 4),
        ({"title": "Film 4", "year": 1998}, 4),
        ({"title": "Film 4", "year": 2000}, 4),
        ({"title": "Film 4", "year": 2001}, None),
        ({"title": "Film"}, None),
    ],
)
def test_found_by_tmdb_id_then_imdb_id_then_title_and_year(with_tmdb, known, expected):
    film = Film(**{"film_id": "enwiki:1", "title": "Unknown", "year": 1999} | known)
    assert found_id(with_tmdb(), film) == expected


def test_namesakes_without_a_year_get_no_facts(with_tmdb, tmdb):
    tmdb.movies[99] = movie(99, "Film 40", 1950)
    assert found_id(with_tmdb(), Film("user:1", "Film 40")) is None


def test_a_malformed_imdb_id_never_enters_a_path(with_tmdb, tmdb):
    assert found_id(with_tmdb(), Film("user:1", "Film 4", 1999, imdb_id="../account")) == 4
    assert paths(tmdb) == ["/search/movie", "/movie/4"]


def test_found_and_unknown_films_are_asked_for_once(with_tmdb, tmdb):
    metadata, films = with_tmdb(), [FILM, Film("enwiki:2", "Unknown"), FILM]
    assert metadata.facts(films) == metadata.facts(films)
    assert sorted(paths(tmdb)) == ["/movie/1", "/search/movie"]


def test_a_film_the_catalogue_lacks_is_found_and_its_id_stays_valid(with_tmdb, tmdb):
    metadata = with_tmdb()
    film = metadata.find_film("film  7", 2000)
    assert (film.film_id, film.label, film.imdb_id) == ("tmdb:7", "Film 7 (1999)", "tt0000007")
    assert (film.lead, film.plot) == ("An invented overview of Film 7.", "")
    asked = len(paths(tmdb))
    assert found_id(metadata, film) == 7
    assert len(paths(tmdb)) == asked
    assert with_tmdb().film("tmdb:7") == film
    assert catalog_facts(film)["credits"] == [TMDB_NOTICE]


def test_the_best_known_namesake_wins(with_tmdb, tmdb):
    tmdb.movies[99] = movie(99, "Film 40", 1950, vote_count=5000)
    assert with_tmdb().find_film("Film 40", None).film_id == "tmdb:99"


@pytest.mark.parametrize("title", ["Film", "Film 7: The Return", "Blue", "", "???", "x" * 5000])
def test_an_invented_or_adult_title_is_not_found(with_tmdb, tmdb, title):
    tmdb.movies[99] = movie(99, "Blue", 1999, softcore=True)
    assert with_tmdb().find_film(title, 1999) is None


@pytest.mark.parametrize("film_id", ["tmdb:999", "tmdb:99", "tmdb:../7", "tmdb:", "enwiki:7"])
def test_other_ids_give_no_film(with_tmdb, tmdb, film_id):
    tmdb.movies[99] = movie(99, "Blue", 1999, adult=True)
    assert with_tmdb().film(film_id) is None
    assert set(paths(tmdb)) <= {"/movie/999", "/movie/99"}


def test_trending_never_waits(with_tmdb, tmdb):
    tmdb.fault = lambda request: tmdb.server.closing.wait()
    assert with_tmdb().trending() is None


def test_trending_spans_pages_without_adult_films_and_is_shared(with_tmdb, tmdb):
    tmdb.trending = list(range(150, 0, -1))
    tmdb.movies[149] = movie(149, "Blue", 2025, adult=True)
    cache = MemoryCache()
    for metadata in (with_tmdb(cache), with_tmdb(cache)):
        metadata.prefetch_trending(wait=True)
        assert metadata.trending() == [150, *range(148, 50, -1)]
    assert len(paths(tmdb)) == 5


def test_trending_is_renewed_unasked_expires_in_an_outage_and_returns(with_tmdb, tmdb):
    tmdb.trending = [1]
    metadata = with_tmdb(trending_ttl=0.5, retry_after=0.05, retries=0)
    metadata.prefetch_trending(wait=True)
    tmdb.trending = [2]
    eventually(lambda: len(paths(tmdb)) > 1)
    eventually(lambda: metadata.trending() == [2])
    tmdb.fault = lambda request: Response(status=503)
    eventually(lambda: metadata.trending() is None)
    tmdb.fault = lambda request: None
    assert eventually(metadata.trending) == [2]


def test_a_failing_trending_list_does_not_turn_facts_off(with_tmdb, tmdb):
    tmdb.fault = lambda request: Response(status=503) if "trending" in request.path else None
    metadata = with_tmdb(retry_after=600)
    metadata.prefetch_trending(wait=True)
    assert (metadata.trending(), found_id(metadata, FILM)) == (None, 1)


def test_recorded_replies_are_understood(with_tmdb, tmdb, real_data):
    def recorded(name):
        return json.loads((real_data / "responses" / "tmdb" / f"{name}.json").read_bytes())

    appends = ("videos", "release_dates", "watch/providers")
    replies = {
        "/3/movie/47964": recorded("movie_47964")
        | {name: recorded(f"movie_47964_{name.replace('/', '_')}") for name in appends},
        "/3/movie/550": recorded("movie_550_appended"),
        "/3/movie/1744731": recorded("movie_sparse")
        | {"watch/providers": recorded("watch_providers_sparse")},
        "/3/find/tt0088247": recorded("find_imdb_movie"),
        "/3/find/tt0903747": recorded("find_imdb_tv_not_movie"),
        "/3/search/movie": recorded("search_movie_inception"),
        "/3/trending/movie/week": recorded("trending_movie_week"),
    }
    tmdb.fault = lambda request: replies.get(request.path)
    tmdb.movies |= {218: movie(218, "", 1984), 27205: movie(27205, "Inception", 2010)}
    metadata = with_tmdb()
    films = [Film(f"enwiki:{n}", "Title", tmdb_id=n) for n in (47964, 550, 1744731)]
    (action, drama, sparse), notices = metadata.facts(films)
    assert notices == []
    assert action["trailer"] and action["watch"]["rent"] and action["age_rating"] == "R"
    assert drama["directors"] and len(drama["cast"]) == 12 and drama["rating"] > 8
    assert sparse["watch"]["stream"] and not (sparse["poster"] or sparse["release_date"])
    assert found_id(metadata, Film("enwiki:1", "Title", imdb_id="tt0088247")) == 218
    assert found_id(metadata, Film("enwiki:2", "Title", imdb_id="tt0903747")) is None
    assert metadata.find_film("Inception", None).tmdb_id == 27205
    metadata.prefetch_trending(wait=True)
    assert len(metadata.trending()) == 20
