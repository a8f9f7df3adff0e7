import io
import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import openpyxl
import pytest
from waiting import eventually

from moviefinder import MovieFinder
from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError, InputError
from moviefinder.files.opening import File
from moviefinder.indexing import own_films
from moviefinder.indexing.film_files import read_films
from moviefinder.indexing.full_build import open_index, set_up
from moviefinder.indexing.own_films import OwnFilms, with_own_films
from moviefinder.indexing.own_store import OwnStore
from moviefinder.search.generations import build_lock
from moviefinder.search.weights import SHIPPED, Weights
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
    return read_films(File("films", content), Settings())[:2]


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


def test_no_order_of_adding_and_removing_changes_a_catalogue_film(settings):
    [original], mine, chance = named(settings, "Jaws"), OwnFilms(settings), random.Random(0)
    twin = {"title": "Jaws", "year": 1975, "plot": PLOT}
    rows = [
        twin,
        twin | {"director": "Ann Other"},
        twin | {"plot": PLOT * 20},
        twin | {"year": 1976},
    ]
    for row in [rows[0], None, rows[1], None, *chance.choices([*rows, None], k=10), None]:
        if row:
            mine.add(upload(row))
        else:
            mine.remove(everything=True)
            assert named(settings, "Jaws") == [original]
        assert original.film_id in [film.film_id for film in named(settings, "Jaws")]


def test_an_add_that_dies_once_the_index_is_out_can_be_removed(settings, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(OwnStore, "_write", Mock(side_effect=KeyboardInterrupt))
        OwnFilms(settings).add(upload(GLASS))
    assert [film.title for film in OwnFilms(settings).remove("Glass Tide")] == ["Glass Tide"]
    assert named(settings, "Glass Tide") == []


def test_a_remake_told_in_a_line_is_not_the_old_film(settings):
    [original] = named(settings, "Jaws")
    assert (
        not OwnFilms(settings)
        .add(upload({"title": "Jaws", "year": 2030, "plot": original.plot[:300]}))
        .in_catalog
    )


def test_public_tables_are_read_and_their_series_reported(settings):
    text = "Series_Title,type,Released_Year,Overview,Star1,Star2,listed_in,Gross\n"
    text += f"Glass Tide,Movie,2004,{PLOT},Bo Day,Cy Fox,Dramas,9\nUp,TV Show,2009,{PLOT},,,,\n"
    report = OwnFilms(settings).add(("top.csv", text.encode()))
    [film] = named(settings, "Glass Tide")
    assert (film.year, film.cast, film.genres) == (2004, ("Bo Day", "Cy Fox"), ("drama",))
    assert "TV Show" in report.bad[0].reason
    assert report.notes[0].endswith("Gross.")


def test_a_waiting_add_says_what_it_waits_for(settings):
    progress = Mock()
    with ThreadPoolExecutor() as pool, build_lock(settings):
        adding = pool.submit(OwnFilms(settings).add, upload(GLASS), progress)
        eventually(lambda: progress.warn.called)
    assert adding.result().added == 1
    assert "Waiting for another setup" in progress.warn.call_args[0][0]


def test_a_build_checks_for_room_first(settings, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: Mock(free=10**6))
    with pytest.raises(CatalogError, match="has 1 MB free"):
        set_up(settings, starter=True)
    assert len([*settings.home.glob("index/gen-*")]) == 1


@pytest.mark.parametrize("store", ["conversations", "tastes", "own films"])
def test_doctor_finds_a_damaged_store(settings, store):
    with MovieFinder() as finder:
        finder.conversation().send("I loved Alien")
        finder.own_films.add(upload(GLASS))
    with (settings.home / f"{store.replace(' ', '_')}.sqlite").open("r+b") as file:
        file.seek(-4096, 2)
        file.write(b"\xff" * 4096)
    with MovieFinder() as finder:
        [failed] = [check for check in finder.doctor() if not check["ok"]]
    assert (failed["name"], "restore it" in failed["detail"]) == (store, True)


def test_doctor_finds_weights_of_the_wrong_shape(settings, tmp_path):
    weights = Weights.load(SHIPPED)
    replace(weights, table=weights.table[:9]).save(tmp_path)
    with MovieFinder(Settings(encoder={"weights": tmp_path})) as finder:
        assert "wrong shapes" in finder.doctor()[1]["detail"]
