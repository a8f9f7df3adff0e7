import pytest
from tiny_sources import FILES, LIGHTHOUSE, write_mirror

from moviefinder.catalog.download import fetch_sources
from moviefinder.catalog.leads import read_lead
from moviefinder.catalog.merge import merge_sources
from moviefinder.catalog.starter import starter_films


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    return fetch_sources(FILES, write_mirror(folder / "mirror"), folder / "downloads", 5)


@pytest.fixture(scope="module")
def films(sources):
    merged = merge_sources(sources, starter_films())
    assert len(merged) == len(starter_films()) + 4
    return {film.label if film.year == 1982 else film.title: film for film in merged}


def test_all_sources_meet_in_one_film_under_its_earliest_year(films):
    film = films["The Walrus Keeper"]
    assert (film.film_id, film.year, film.plot) == ("enwiki:9000001", 1984, LIGHTHOUSE)
    assert (film.directors, film.countries, film.runtime) == (("Di Moss",), ("Canada",), 91)
    assert "comedy" in film.genres
    assert (film.rating, film.tmdb_id) == (3.5, 71)


def test_a_film_with_only_a_lead_gets_its_page_id_and_credits(films):
    film = films["Tin Orchard"]
    assert film.film_id == "enwiki:9000003"
    assert (film.directors, film.cast) == (("Ada Quill",), ("Bo Larch", "Cy Fenn"))


def test_a_namesake_with_its_own_article_is_another_film(films):
    assert films["Velvet Plumbers"].directors == ()
    assert films["Velvet Plumbers (1982)"].directors == ("Ed Gale",)


def test_a_starter_synopsis_stands_in_for_a_cut_short_plot(films):
    assert films["Groundhog Day"].plot_source == "model-written"
    assert "weatherman" in films["Groundhog Day"].plot


def test_a_starter_film_keeps_its_synopsis_when_movielens_links_its_page(sources):
    [barbie] = [film for film in starter_films() if film.title == "Barbie"]
    linked = type(barbie)(
        "enwiki:9000004", "Barbie", 2023, barbie.plot, plot_source="model-written"
    )
    [merged] = [film for film in merge_sources(sources, [linked]) if film.title == "Barbie"]
    assert (merged.plot, merged.rating) == (barbie.plot, 4.0)


def test_ids_given_out_with_fewer_sources_stay_valid(sources):
    fewer = merge_sources({name: sources[name] for name in ("plots", "us-films")}, starter_films())
    films = merge_sources(sources, starter_films())
    known = {name for film in films for name in (film.film_id, *film.former_ids)}
    assert {film.film_id for film in fewer} <= known


def test_pornography_is_marked(films):
    assert [title for title, film in films.items() if film.adult] == ["Velvet Plumbers"]


@pytest.mark.parametrize(
    ("lead", "directors"),
    [
        (
            "X is a 1990 film directed by Ana de Vries and Tom O'Hare.",
            ("Ana de Vries", "Tom O'Hare"),
        ),
        ("X is a film directed and produced by J. K. Lund. It stars Al Roe.", ("J. K. Lund",)),
        ("X is a film and the directorial debut of actor Sam Pike.", ("Sam Pike",)),
        ("X is a 1990 film about a man directed to a hotel.", ()),
    ],
)
def test_directors_are_read_from_a_lead(lead, directors):
    assert read_lead(lead).directors == directors
