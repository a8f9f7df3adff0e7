from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moviefinder.catalog.film import Film
from moviefinder.indexing.refresh.merging import merge_fetched, needs_mending

PLOT = "The keeper dives again. " * 20
NEW = Film(
    "enwiki:1",
    "Salt Hours",
    2024,
    plot=PLOT,
    plot_source="wikipedia",
    directors=("Ada Vale",),
    imdb_id="tt0000001",
    tmdb_id=1,
    rating_count=50,
    article="Salt Hours (film)",
)


def merged(*catalog, new=NEW):
    [film] = merge_fetched(catalog, [new])
    return film


def test_movielens_facts_survive():
    rated = {"movielens_id": 7, "rating": 3.5, "rating_count": 9, "tmdb_id": 77, "thumbnail": "t"}
    film = merged(Film("enwiki:1", "Old Name", 2023, plot="Cut.", plot_source="wikipedia", **rated))
    assert film == replace(NEW, **rated, year=2023, other_titles=("Old Name",))


@pytest.mark.parametrize(
    ("synopsis", "expected"),
    [("Brief.", (PLOT, "wikipedia", "Brief.")), (PLOT * 2, (PLOT * 2, "model-written", ""))],
)
def test_a_starter_keeps_its_synopsis_and_credits(synopsis, expected):
    starter = Film("starter:salt", "Salt Hours", 2024, synopsis, "", "model-written")
    film = merged(replace(starter, directors=("Checked Name",)))
    assert (film.plot, film.plot_source, film.synopsis) == expected
    assert (film.directors, film.former_ids) == (("Checked Name",), ("starter:salt",))


@pytest.mark.parametrize("plot", ["", "Blanked."])
def test_a_blanked_plot_does_not_replace_a_whole_one(plot):
    assert merged(NEW, new=replace(NEW, plot=plot)).plot == PLOT


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        (Film("article:a", "Working Title", 2023, article="Salt Hours (film)"), True),
        (Film("article:a", "Working Title", 2022, imdb_id="tt0000001"), True),
        (Film("article:a", "The Salt Hours", 2025), True),
        (Film("enwiki:2", "Salt Hours", 2024, imdb_id="tt0000001"), True),
        (Film("article:a", "Salt Hours", 1950, article="Salt Hours (film)"), False),
        (Film("article:a", "Salt Hours", 2024, imdb_id="tt0000002"), False),
        (Film("enwiki:2", "Salt Hours", 2024), False),
        (Film("enwiki:2", "Salt Hours 2", 2025, imdb_id="tt0000001"), False),
        (Film("user:a", "Salt Hours", 2024), False),
    ],
)
def test_which_films_are_the_same(other, is_same):
    assert merged(other).former_ids == (other.film_id,) * is_same


def test_two_records_of_one_film_become_one():
    twin = Film("article:a", "Salt", 2024, article=NEW.article, thumbnail="t", former_ids=("old",))
    film = merged(twin, Film("enwiki:1", "Salt Hours", 2024))
    assert (film.former_ids, film.thumbnail) == (("article:a", "old"), "t")


def test_title_and_year_join_nothing_that_is_ambiguous():
    namesakes = [Film(f"article:{letter}", "Salt Hours", 2024) for letter in "ab"]
    assert merged(*namesakes).former_ids == ()
    fetched = [NEW, replace(NEW, film_id="enwiki:2", imdb_id=None, article=None)]
    assert [film.former_ids for film in merge_fetched(namesakes[:1], fetched)] == [(), ()]


def test_only_little_known_films_become_adult():
    new, known = replace(NEW, adult=True), replace(NEW, movielens_id=7)
    assert merged(known, new=new).adult
    assert not merged(replace(known, rating_count=5000), new=new).adult


def test_what_needs_mending():
    assert needs_mending(Film("enwiki:1", "No plot"))
    assert needs_mending(replace(NEW, plot="Cut short."))
    assert needs_mending(replace(NEW, plot_source="model-written"))
    assert not needs_mending(NEW) and not needs_mending(replace(NEW, plot="A.", plot_source="user"))


def films(ids, sources):
    def film(film_id, text, **facts):
        return Film(film_id, plot=text[0], plot_source=text[1], **facts)

    texts = [("", "none"), *((plot, kind) for plot in ("Short.", PLOT) for kind in sources)]
    one = st.builds(
        film,
        st.sampled_from(ids),
        st.sampled_from(texts),
        title=st.sampled_from(["Salt", "The Salt", "Hours"]),
        year=st.sampled_from([None, 1950, 2023, 2024]),
        imdb_id=st.sampled_from([None, "tt1", "tt2"]),
        cast=st.sampled_from([(), ("A",), ("B", "A")]),
        movielens_id=st.sampled_from([None, 7] if "model-written" in sources else [None]),
    )
    return st.lists(one, max_size=4, unique_by=lambda film: film.film_id)


@settings(max_examples=300)
@given(
    films(["enwiki:1", "enwiki:2", "article:a", "starter:b"], ["wikipedia", "model-written"]),
    films(["enwiki:1", "enwiki:2", "enwiki:3"], ["wikipedia"]),
)
def test_no_id_is_lost_or_shared_and_a_second_merge_changes_nothing(catalog, fetched):
    def ids(films):
        return [name for film in films for name in (film.film_id, *film.former_ids)]

    once = merge_fetched(catalog, fetched)
    live = [film for film in catalog if film.film_id not in ids(once)] + once
    assert sorted(ids(live)) == sorted({*ids(catalog), *ids(fetched)})
    assert merge_fetched(live, fetched) == once
