"""Files beyond Letterboxd's and IMDb's, on the real starter. A wrong mark is worse than none."""

import io
import json
import shutil
import tracemalloc
import zipfile

import pytest

from moviefinder import MovieFinder, MovieFinderError, Settings


@pytest.fixture
def history(finder):
    return finder.history()


def marks(history):
    return {e["title"]: " ".join(e["kinds"]) for e in history.list() if e["film_id"]}


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name.replace("_", "."), text)
    return "export.zip", content.getvalue()


ACTIVITY = """Profile Name,Start Time,Duration,Title,Supplemental Video Type
Bo,2020-05-01 20:00:00,00:30:00,Alien,
Bo,2020-05-02 20:00:00,01:20:00,Alien,
Bo,2020-05-03 20:00:00,00:00:09,Jaws,
Cy,2020-05-04 09:00:00,01:20:00,Toy Story,
"""
TRAKT = [
    {"rated_at": "2020-05-01", "rating": 4, "movie": {"title": "Alien", "ids": {}}},
    {"rated_at": "2020-05-01", "type": "episode", "episode": {}, "show": {"title": "Fargo"}},
]


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        (
            "a.csv",
            "Title,Status\nAlien,Completed\nJaws,Planning\nUp,Dropped\nBig,Meh",
            {"Alien": "seen", "Jaws": "want_to_see"},
        ),
        ("a.csv", "Film;Seen?\nAlien;x\nJaws;\nUp;no", {"Alien": "seen"}),
        ("kyoto seen.txt", "Alien", {"Alien": "seen"}),
        ("films-to-see.txt", "Alien", {"Alien": "want_to_see"}),
        (
            "a.csv",
            "Title,Rating\nAlien,4\nJaws,3\nUp,8\nBig,3",
            {"Alien": "seen liked", "Jaws": "seen", "Big": "seen"},
        ),
        ("a.csv", "Titel,Datum\nX: Staffel 2: Alien,14.03.21\nJaws,15.03.21", {"Jaws": "seen"}),
        ("a.csv", "Title,Date\nBarbie,2019-03-14\nJaws,2019-03-15", {"Jaws": "seen"}),
        ("a.csv", ACTIVITY, {"Alien": "seen"}),
        (
            "a.csv",
            "Profile Name,Title Name,Thumbs Value\nBo,Alien,1\nBo,Up,0",
            {"Alien": "seen disliked"},
        ),
        ("a.json", json.dumps(TRAKT), {"Alien": "seen disliked"}),
        ("a.csv", "room,imdb_id\n4,tt0073195", {"Jaws": "seen"}),
        ("a.csv", "tt0073195,3,x\ntt0073195,3,y", {"Jaws": "seen"}),
        ("a.csv", "Day;Title;Score\n1,Jaws;2012\n2;Alien;3", {"Alien": "seen"}),
        (
            "a.csv",
            "Name,Year,Letterboxd URI\nAlien: The Making,1979,u\nJaws,1975,u",
            {"Jaws": "seen"},
        ),
    ],
)
def test_only_what_a_file_says_is_marked(history, name, text, wanted):
    history.import_file((name, text.encode()))
    assert marks(history) == wanted


def test_a_profile_can_be_chosen_and_the_others_are_named(history):
    file = ("ViewingActivity.csv", ACTIVITY.encode())
    assert "For Cy, give --profile" in history.import_file(file).notes[0]
    history.erase()
    history.import_file(file, profile="cy")
    assert marks(history) == {"Toy Story": "seen"}


def test_an_import_that_reads_nothing_fails_with_the_cause(history):
    with pytest.raises(MovieFinderError, match=r"no film to mark.*television"):
        history.import_file(("a.json", json.dumps(TRAKT[1:]).encode()))


def test_a_damaged_member_is_reported_and_the_rest_are_read(history):
    report = history.import_file(zipped(watched_csv="Alien", list_csv="\0\1"))
    assert (marks(history), [each.file for each in report.bad]) == ({"Alien": "seen"}, ["list.csv"])


@pytest.mark.parametrize(
    ("member", "piece", "cause"),
    [
        ("watched_csv", "a\n", "more than 1,000 rows"),
        ("watched_csv", "aa", "a line of over a megabyte"),
        ("watched_json", "{}", "times its size"),
    ],
)
def test_a_zip_that_swells_is_refused_before_it_fills_the_memory(member, piece, cause):
    archive = zipped(**{member: piece * 15_000_000})
    history = MovieFinder(Settings(imports={"max_rows": 1000})).history()
    tracemalloc.start()
    try:
        with pytest.raises(MovieFinderError, match=cause):
            history.import_file(archive)
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()


def test_a_large_member_is_read_as_it_is_unpacked(history):
    review = '"' + "Très bon.\r\n" * 3 + "é" * 5000 + '"'
    rows = ["Name,Year,Review", *[f"Jaws,1975,{review}"] * 2000, '"Heat,1995', "Alien,1979,"]
    report = history.import_file(zipped(reviews_csv="\r\n".join(rows)))
    assert marks(history) == {"Jaws": "seen", "Alien": "seen"}
    assert (report.rows, [each.line for each in report.bad]) == (2002, [8002])


def test_a_header_with_no_title_is_not_taken_for_a_film(history):
    with pytest.raises(MovieFinderError, match="no column of titles"):
        history.import_file(("a.csv", b"Year,Rating\n1917,4\n2012,3"))


def test_a_time_with_an_offset_keeps_the_viewers_own_day(history):
    history.import_file(("a.csv", b"Title,Date\nJaws,2024-03-16T01:40:00+05:30"))
    assert history.list()[0]["date"] == "2024-03-16"


def test_windows_1252_is_shown_and_another_encoding_can_be_named(history):
    file = ("a.csv", "Title,Shelf\nСталкер,2\n".encode("cp1251"))
    unused, doubt = history.import_file(file).notes
    assert unused.endswith("not used: Shelf.")
    assert "Ñòàëêåð" in doubt and "--encoding" in doubt
    history.erase()
    history.import_file(file, encoding="cp1251")
    assert [entry["title"] for entry in history.list()] in (["Сталкер"], ["Stalker"])
    with pytest.raises(MovieFinderError, match="not in utf-8"):
        history.import_file(file, encoding="utf-8")


def test_waiting_rows_are_matched_once_the_catalogue_has_their_film(finder, history):
    history.import_file(("a.txt", b"Glass Tide (2004)"))
    finder.own_films.add(("b.csv", b"Title,Year,Plot\nGlass Tide,2004,A walrus sings."))
    assert marks(history) == {"Glass Tide": "seen"}


def test_a_history_needs_no_index(history, home):
    history.import_file(("a.txt", b"Alien"))
    shutil.rmtree(home / "index")
    with MovieFinder() as later:
        assert b"Alien" in later.history().export()
        later.history().erase()
    assert not (home / "index").exists()


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Films/Alien (1979)/video.mp4", "Alien"),
        ("Films/Alien (1979)/Aliens.mkv", "Aliens"),
        ("D:\\Films\\Jaws (1975)\\BDMV\\STREAM\\00001.m2ts", "Jaws"),
        ("[Team] Jaws (1975) [VHS]", "Jaws"),
        ("www.example.com - Alien (1979) 720p.mkv", "Alien"),
        ("Titanic.FRENCH.PROPER.720p.BluRay.x264-AB", "Titanic"),
        ("imdb://tt0073195", "Jaws"),
    ],
)
def test_paths_and_release_names(finder, name, title):
    assert finder.match(name)[0]["film"]["title"] == title


def test_a_title_and_an_id_that_disagree_are_reported(finder):
    [found] = finder.match("Alien (1979) {imdb-tt0073195}")
    assert (found["film"], [each["title"] for each in found["alternatives"]]) == (
        None,
        ["Alien", "Jaws"],
    )
    assert "disagree" in found["problem"]
