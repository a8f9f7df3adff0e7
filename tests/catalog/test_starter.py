"""The starter films: enough of them, well formed, varied and honestly labelled."""

import json
import re
from collections import Counter

import pytest

from moviefinder.catalog.genres import GENRES
from moviefinder.catalog.starter import starter_films
from moviefinder.language.title_keys import title_key
from moviefinder.settings.resources import packaged

ERAS = {
    "to-1979": range(1895, 1980),
    "1980-1999": range(1980, 2000),
    "2000-2022": range(2000, 2023),
    "from-2023": range(2023, 2100),
}


@pytest.fixture(scope="module")
def films():
    return starter_films()


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def test_there_are_at_least_400_films(films):
    assert len(films) >= 400


def test_every_synopsis_has_70_words_or_more(films):
    assert [film.title for film in films if len(film.plot.split()) < 70] == []


def test_every_synopsis_is_labelled_model_written(films):
    assert {film.plot_source for film in films} == {"model-written"}


def test_no_film_appears_twice(films):
    assert repeated(film.film_id for film in films) == []
    assert repeated(film.imdb_id for film in films if film.imdb_id) == []
    assert repeated((title_key(film.title), film.year) for film in films) == []
    assert repeated(film.plot for film in films) == []


def test_ids_are_well_formed(films):
    for film in films:
        assert re.fullmatch(rf"enwiki:\d+|starter:([a-z0-9]+-)+{film.year}", film.film_id)
        assert film.imdb_id is None or re.fullmatch(r"tt\d{7,8}", film.imdb_id)


def test_every_film_has_the_facts_that_filters_use(films):
    # Cast and languages may be empty, as some films have neither actors nor words.
    for film in films:
        assert all((film.directors, film.genres, film.countries, film.runtime)), film.title


def test_genres_are_the_catalogues_own_and_all_are_covered(films):
    assert {genre for film in films for genre in film.genres} == set(GENRES)


@pytest.mark.parametrize("era", ERAS)
def test_each_era_has_50_films_in_order_of_year(era):
    lines = (packaged("corpus") / "starter" / f"{era}.jsonl").read_text("utf-8").splitlines()
    years = [json.loads(line)["year"] for line in lines]
    assert len(years) >= 50
    assert years == sorted(years)
    assert [year for year in years if year not in ERAS[era]] == []


def test_every_decade_since_the_1920s_has_several_films(films):
    decades = Counter(film.year // 10 * 10 for film in films)
    assert [decade for decade in range(1920, 2030, 10) if decades[decade] < 5] == []


def test_films_come_from_many_countries(films):
    countries = {country for film in films for country in film.countries}
    assert len(countries) >= 25
    assert {"Brazil", "France", "India", "Iran", "Italy", "Japan", "South Korea"} <= countries
    assert sum("United States" not in film.countries for film in films) >= len(films) / 5
