import io
import json
import shutil

import openpyxl
import pytest

from moviefinder import MovieFinder
from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError, InputError
from moviefinder.files.opening import File
from moviefinder.indexing import own_films
from moviefinder.indexing.film_files import read_films
from moviefinder.indexing.full_build import open_index, set_up
from moviefinder.indexing.own_films import OwnFilms, with_own_films
from moviefinder.settings import Settings

PLOT = "A lighthouse keeper teaches a glass walrus to play the accordion during a marmalade storm."
WIKI = f"""Release Year,Title,Origin/Ethnicity,Director,Cast,Genre,Wiki Page,Plot
2004,Glass Tide,Tamil,Unknown,"Bo Day, Cy Fox",romantic comedy,https://en.wikipedia.org/wiki/G_T,{PLOT}[1]
"""
GLASS = {"title": "Glass Tide", "year": 2004, "plot": PLOT}


def upload(*rows, name="mine.json"):
    return name, json.dumps(rows).encode()


def named(settings, title):
    with open_index(settings) as index:
        return [index.catalog.at(row) for row in index.titles.rows(title)]


def read(content):
    return read_films(File("films", content), Settings().imports)


def workbook(*rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def test_the_wikipedia_plots_file_is_understood():
    [film], bad = read(WIKI.encode())
    assert (film.label, film.plot, film.article, bad) == ("Glass Tide (2004)", PLOT, "G T", [])
    assert (film.directors, film.cast, film.genres) == (
        (),
        ("Bo Day", "Cy Fox"),
        ("comedy", "romance"),
    )
    assert (film.countries, film.languages) == (("India",), ("Tamil",))


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([GLASS]).encode(),
        json.dumps(GLASS, indent=1).encode("utf-16"),
        json.dumps({"name": "Mine", "films": [GLASS]}).encode(),
        json.dumps(
            {"17": {"Name": "Glass Tide", "release_date": "2004-05-06", "overview": PLOT}}
        ).encode(),
        f"\n{json.dumps(GLASS)}\n\n{{broken\n".encode(),
        f"Our club\nSYNOPSIS;Film title\n{PLOT};Glass Tide (2004)\n;;\n".encode("cp1252"),
        workbook(["Our club"], [], ["Title", "Year", "Plot"], ["Glass Tide", 2004.0, PLOT]),
    ],
)
def test_every_form_gives_the_same_film(content):
    assert read(content)[0] == read(f"title,year,plot\nGlass Tide,2004,{PLOT}".encode())[0]


def test_bad_and_repeated_rows_are_reported_but_namesakes_kept():
    films, bad = read(f"Title,Plot\nA,{PLOT}\nB,\n,x\nA,{PLOT}\nA,Another story.".encode())
    assert len({film.film_id for film in films}) == 2
    assert [(row.line, row.reason) for row in bad] == [
        (3, "it has no plot"),
        (4, "it has no title"),
        (5, "it repeats line 2"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"Title,Year\nA,2001", "no plot column"), (b"Title,Plot\nA,", "line 2"), (b"", "no title")],
)
def test_a_file_without_a_usable_film_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_without_own_films_a_build_is_left_alone(home):
    films = [Film("enwiki:1", "Jaws")]
    assert with_own_films(Settings(), films) is films
    assert not home.exists()


def test_a_film_is_found_at_once_updated_kept_and_removed(settings):
    mine = OwnFilms(settings)
    with MovieFinder(settings) as finder:
        assert finder.match("Glass Tide")[0]["film"] is None
        assert mine.add(upload(GLASS)).added == 1
        assert finder.search("a walrus plays the accordion")[0]["title"] == "Glass Tide"
    assert mine.add(upload(GLASS)).unchanged == 1
    assert mine.add(upload(GLASS | {"plot": "A new plot."})).updated == 1
    shutil.rmtree(settings.home / "index")
    assert [film.plot for film in named(settings, "Glass Tide")] == ["A new plot."]
    assert [film.title for film in mine.remove("glass tide")] == ["Glass Tide"]
    assert (named(settings, "Glass Tide"), mine.list()) == ([], [])
    with pytest.raises(InputError, match="no film or file"):
        mine.remove("The Matrix")


@pytest.mark.parametrize("rebuild", [False, True])
def test_a_film_that_the_catalogue_has_stays_one_and_comes_back(settings, rebuild):
    [original], mine = named(settings, "The Matrix"), OwnFilms(settings)
    report = mine.add(upload({"title": "Matrix, The", "year": 1999, "plot": PLOT * 20}))
    if rebuild:
        set_up(settings, starter=True)
    [film] = named(settings, "The Matrix")
    assert (report.in_catalog, film.film_id, film.cast) == (1, original.film_id, original.cast)
    assert (film.plot, film.plot_source, film.synopsis) == (PLOT * 20, "user", original.plot)
    mine.remove("mine.json")
    assert named(settings, "The Matrix") == [original]


def test_a_note_displaces_no_plot_and_a_namesake_is_a_film_of_its_own(settings):
    [original] = named(settings, "The Matrix")
    rows = [{"title": "The Matrix", "year": year, "plot": "Dad cried."} for year in (1999, 2015)]
    OwnFilms(settings).add(upload(*rows))
    films = {film.year: film for film in named(settings, "The Matrix")}
    assert (films[1999].plot, films[1999].synopsis) == (original.plot, "Dad cried.")
    assert films[2015].film_id.startswith("user:")
    with pytest.raises(InputError, match="several"):
        OwnFilms(settings).remove("The Matrix")


def test_an_own_film_joins_its_twin_in_a_larger_catalogue_and_keeps_its_id(settings):
    OwnFilms(settings).add(upload(GLASS))
    [own] = named(settings, "Glass Tide")
    [film] = with_own_films(settings, [Film("enwiki:5", "Glass Tide", 2004)])
    assert (film.film_id, film.former_ids, film.plot) == ("enwiki:5", (own.film_id,), PLOT)
    assert with_own_films(settings, [film], whole=False) == [film]
    assert with_own_films(settings, [], whole=False) == []


def test_a_failed_index_update_leaves_nothing_added(settings, monkeypatch):
    def fail(*_):
        raise CatalogError("The disk is full.")

    monkeypatch.setattr(own_films, "update_index", fail)
    with pytest.raises(CatalogError):
        OwnFilms(settings).add(upload(GLASS))
    assert OwnFilms(settings).list() == []
