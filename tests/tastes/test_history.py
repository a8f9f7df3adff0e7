# ruff: noqa: F811
import csv
import io
import zipfile
from contextlib import closing

import openpyxl
import pytest
from postgres_server import postgres, postgres_url  # noqa: F401
from title_catalog import FILMS, open_matcher  # noqa: F401

from moviefinder.catalog.film import Film
from moviefinder.errors import InputError, StorageError
from moviefinder.tastes.history import History
from moviefinder.tastes.store import Tastes

WATCHED = "Date,Name,Year,Letterboxd URI\n"
RATINGS = """Date,Name,Year,Letterboxd URI,Rating
2024-01-25,Amélie,2001,https://boxd.it/a,4.5
2024-02-03,"The Good, the Bad and the Ugly",1966,https://boxd.it/b,3
2024-03-04,Dune,1984,https://boxd.it/c,1.5
"""
RATED = {
    "Amélie (2001)": ("seen liked", 4.5, "2024-01-25"),
    "The Good, the Bad and the Ugly (1966)": ("seen", 3, "2024-02-03"),
    "Dune (1984)": ("seen disliked", 1.5, "2024-03-04"),
}
LIST = """Letterboxd list export v7,,,,
Date,Name,Tags,URL,Description
2025-01-05,Rainy days,"cosy, slow",https://boxd.it/x,"My picks
Position,Name,Year"
,,,,
Position,Name,Year,URL,Description
1,Casablanca,1942,https://boxd.it/d,
2,Dune,1984,https://boxd.it/c,
"""
IMDB = """Const,Your Rating,Date Rated,Title,Original Title,URL,Title Type,IMDb Rating,Year
tt0133093,9,2023-05-06,Matriks,Matriks,u,Movie,8.7,1999
tt0000002,8,2023-05-07,Alien,Alien,u,TV Series,7.0,1979
tt0000003,4,2023-05-08,Chihiros Reise,Sen to Chihiro no kamikakushi,u,movie,8.6,2001
tt0000004,11,2023-05-09,Jaws,Jaws,u,Movie,8.1,1975
tt0000005,7,2023-05-10,Lantern Season,Lantern Season,u,Movie,6.1,2031
"""


@pytest.fixture
def open_history(open_matcher):
    stores = []

    def open_one(films=FILMS, user="local", **overrides):
        matcher = open_matcher(films, **overrides)
        stores.append(Tastes(matcher.settings))
        return History(stores[-1], lambda: matcher, matcher.settings, user)

    yield open_one
    for store in stores:
        store.close()


@pytest.fixture
def history(open_history):
    return open_history()


@pytest.fixture
def tastes(history):
    with closing(Tastes(history._settings)) as opened:
        yield opened


def listed(history):
    return {
        f"{e['title']} ({e['year']})": (" ".join(e["kinds"]), e["rating"], e["date"])
        for e in history.list()
        if e["film_id"]
    }


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "export.zip", content.getvalue()


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


LETTERBOXD = zipped(
    {
        "ratings.csv": RATINGS,
        "watched.csv": WATCHED + "2024-01-25,Amélie,2001,u\n2024-06-01,Jaws,1975,u\n",
        "diary.csv": "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
        "2023-01-02,Dune,1984,u,4,,,2023-01-01\n",
        "watchlist.csv": WATCHED + "2024-07-01,Heat,1995,u\n",
        "likes/films.csv": WATCHED + "2024-06-01,Jaws,1975,u\n",
        "likes/lists.csv": "Date,Content\n2024-01-01,https://boxd.it/z\n",
        "lists/rainy-days.csv": LIST,
        "deleted/diary.csv": WATCHED + "2024-01-01,Rocky,1976,u\n",
        "profile.csv": "Date Joined,Username,Email Address\n2020-01-01,ada,ada@example.com\n",
    }
)


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_letterboxd_zip_is_one_step_and_changes_nothing_twice(open_history, request, store):
    url = request.getfixturevalue("postgres_url") if store == "postgres" else None
    history = open_history(storage={"postgres_url": url})
    report = history.import_file(LETTERBOXD)
    assert (report.rows, report.matched, report.films, report.bad) == (10, 10, 6, ())
    assert listed(history) == RATED | {
        "Dune (1984)": ("seen disliked", 1.5, "2023-01-01"),
        "Jaws (1975)": ("seen liked", None, "2024-06-01"),
        "Heat (1995)": ("want_to_see", None, "2024-07-01"),
        "Casablanca (1942)": ("want_to_see", None, None),
    }
    assert history.import_file(LETTERBOXD).changed == 0
    assert history.undo() == "the import of export.zip"
    assert (history.list(), history.undo()) == ([], None)


def test_imdb_rows_are_each_accounted_for(history):
    report = history.import_file(("9f1c", IMDB.encode())).to_json()
    lines = {name: [r["line"] for r in report[name]] for name in ("television", "bad", "unmatched")}
    assert lines == {"television": [3], "bad": [5], "unmatched": [6]}
    assert report["bad"][0]["reason"] == "'11' is not a rating out of 10"
    assert listed(history) == {
        "The Matrix (1999)": ("seen liked", 4.5, "2023-05-06"),
        "Spirited Away (2001)": ("seen disliked", 2, "2023-05-08"),
    }


def test_an_imdb_list_is_wanted_unless_rated(history):
    text = "Position,Const,Created,Title,Year,Your Rating\n1,tt1000001,2020-01-01,Jaws,1975,\n"
    history.import_file(("x.csv", f"{text}2,tt1000002,2020-01-01,Heat,1995,6\n".encode()))
    assert {e["title"]: e["kinds"] for e in history.list()} == {
        "Jaws": ["want_to_see"],
        "Heat": ["seen"],
    }


def test_a_plain_list_from_a_path(history, tmp_path):
    lines = ["# Mine", "Seen so far:", "1. Jaws", "- 2012", "", "The Good, the Bad and the Ugly"]
    (tmp_path / "l.txt").write_text("\n".join([*lines, "Dune;1984", "* [x] Matirx", "Nowt"]))
    report = history.import_file(tmp_path / "l.txt", "liked")
    assert (report.rows, report.films, report.unmatched[0].line) == (6, 5, 9)
    assert [str(row) for row in report.guessed] == [
        "l.txt, line 8 (Matirx): taken for The Matrix (1999)"
    ]
    assert listed(history)["Dune (1984)"] == ("seen liked", None, None)


ROWS = list(csv.reader(io.StringIO(RATINGS)))
SAVED_AS = {
    "bom": RATINGS.encode("utf-8-sig"),
    "utf-16": RATINGS.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": RATINGS.encode("cp1252"),
    "old line ends": RATINGS.replace("\n", "\r").encode(),
    "upper case": RATINGS.upper().encode(),
    "title and gaps": ("My films, 2024\n\n" + RATINGS.replace("\n", ",,\n,,,\n")).encode(),
    "tabs": "\n".join("\t".join(row) for row in ROWS).encode(),
    "semicolons": "\n".join(";".join(row).replace(".5", ",5") for row in ROWS).encode(),
    "dates": RATINGS.replace("2024-01-25", "25/01/2024")
    .replace("2024-02-03", "03/02/24")
    .replace("2024-03-04", "4 March 2024")
    .encode(),
    "stars": RATINGS.replace("4.5", "★★★★½").replace("1.5", "3/10").encode(),
    "fenced": f"```csv\n{RATINGS}```\n".encode(),
    "numbers": RATINGS.replace("4.5", "4.5E+00").replace("1966", '"1,966"').encode(),
    "xlsx": workbook([["My films"], [], *ROWS]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(history, form):
    report = history.import_file(("ratings", SAVED_AS[form]))
    assert (listed(history), report.bad, len(report.notes)) == (RATED, (), form == "cp1252")


def test_broken_rows_and_ambiguous_dates_are_reported_and_the_rest_kept(history):
    text = 'Title,Year,Date\n"Jaws,1975,\nHeat,1995,01/02/2024\n'
    text += "Rocky,soon,\nAlien, The,1979,x\n,1990,\n"
    report = history.import_file(("l.csv", text.encode()))
    assert [row.line for row in report.bad] == [2, 4, 5, 6]
    assert "line 3 (Heat): '01/02/2024' could have the day or the month first" in report.notes[0]
    assert listed(history) == {"Heat (1995)": ("seen", None, None)}


def test_a_correction_moves_the_marks_and_outlives_another_import(history):
    upload = ("l.csv", b"Title,Rating\nDune,5\nThe shark one,1\n")
    history.import_file(upload)
    history.correct("dune", "Dune 1984")
    history.correct("The shark one", "Jaws")
    assert history.import_file(upload).changed == 0
    assert set(listed(history)) == {"Dune (1984)", "Jaws (1975)"}
    history.correct("Jaws", None)
    assert set(listed(history)) == {"Dune (1984)"}
    history.undo()
    assert listed(history)["Jaws (1975)"] == ("seen disliked", 1, None)
    with pytest.raises(InputError, match="No imported row"):
        history.correct("Heat", "Jaws")
    with pytest.raises(InputError, match="Did you mean Predator"):
        history.correct("Dune", "Predators")


def test_the_users_own_word_outranks_a_file_and_a_later_rating_an_earlier(history, tastes):
    history.import_file(("r.csv", RATINGS.encode()))
    tastes.set(next(film for film in FILMS if film.title == "Amélie"), "disliked")
    later = RATINGS.replace("2024-", "2025-").replace("1.5", "5")
    for text in (later, RATINGS):
        history.import_file(("r.csv", text.encode()))
    assert listed(history)["Amélie (2001)"][0] == "seen disliked"
    assert listed(history)["Dune (1984)"] == ("seen liked", 5, "2025-03-04")


def test_nothing_is_lost_between_catalogues(open_history):
    starter = open_history(
        [Film("starter:matrix", "The Matrix", 1999), Film("gone:1", "Lost", 1956)]
    )
    starter.import_file(("l.txt", b"The Matrix\nJaws\nLost"))
    full = open_history()
    assert (full.match_pending(), full.match_pending()) == (1, 0)
    assert full.import_file(("l.txt", b"The Matrix\nJaws\nLost")).changed == 0
    found = {entry["title"]: (entry["film_id"], entry["in_catalog"]) for entry in full.list()}
    assert (found["The Matrix"], found["Lost"]) == (("enwiki:30007", True), ("gone:1", False))
    assert found["Jaws"][1]


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_an_export_stays_text_and_reads_back(history, open_history, form):
    history.import_file(LETTERBOXD)
    history.import_file(("l.txt", b"=1+1\n9/11"))
    content = history.export(form)
    if form == "csv":
        titles = {row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))}
        assert {"'=1+1", "'9/11"} <= titles
    else:
        column = openpyxl.load_workbook(io.BytesIO(content)).active["A"]
        assert {cell.data_type for cell in column} == {"s"}
    other = open_history(user="ada")
    other.import_file(("history", content))
    assert listed(other) == listed(history)
    assert other.list()[-1]["title"] == "=1+1"


@pytest.mark.parametrize(
    ("upload", "limits", "message"),
    [
        (("l.txt", b"Jaws\n" * 300), {"max_file_mb": 0.001}, "imports.max_file_mb"),
        (("l.txt", b"Jaws\n" * 3), {"max_rows": 2}, "imports.max_rows"),
        (LETTERBOXD, {"max_rows": 5}, "imports.max_rows"),
        (zipped({"a.csv": "x" * 2_000_000}), {"max_unpacked_mb": 1}, "imports.max_unpacked_mb"),
        (("a.zip", LETTERBOXD[1][:-30]), {}, "damaged"),
        (("a.xlsx", zipped({"xl/workbook.xml": "<"})[1]), {}, "not a readable workbook"),
        (("a.png", b"\x89PNG\r\n\x1a\n\0\0"), {}, "not plain text"),
        (("a.csv", b""), {}, "names no film"),
        (("a.json", b'[{"title": "Jaws"'), {}, "not valid JSON"),
        (("a.csv", b"Naam,Jaar,Cijfer\nJaws,1975,4\n"), {}, "no column of titles"),
        ("missing.csv", {}, "Cannot read missing.csv"),
    ],
)
def test_a_refused_file_leaves_nothing(open_history, home, upload, limits, message):
    with pytest.raises(InputError, match=message):
        open_history(imports=limits).import_file(upload)
    assert not home.exists()


def test_a_failure_while_saving_leaves_nothing(history, tastes):
    with tastes._db.transaction() as tx:
        refusal = "BEGIN SELECT raise(ABORT, 'disk is full'); END"
        tx.execute(f"CREATE TRIGGER full BEFORE INSERT ON taste_changes {refusal}")
    with pytest.raises(StorageError, match="disk is full"):
        history.import_file(LETTERBOXD)
    assert (history.list(), tastes.version()) == ([], 0)


def test_a_row_is_not_taken_for_a_missing_header(history):
    rows = b"Key,Title Type,Year\n133093,Movie,1999\n78748,Movie,1979\n"
    with pytest.raises(InputError, match="no column of titles"):
        history.import_file(("ratings.csv", rows))
