import shutil
import subprocess
import sys
from contextlib import closing
from datetime import date

import pytest
from fake_wikimedia import FakeWikimedia, lagged, parameters
from filelock import FileLock
from loopback import Response
from waiting import eventually

from moviefinder.catalog.film import Film
from moviefinder.errors import ConfigError, InputError, ServiceError, StorageError
from moviefinder.indexing.full_build import open_index
from moviefinder.indexing.own_films import with_own_films
from moviefinder.indexing.own_store import OwnFilm, OwnStore
from moviefinder.indexing.refresh.run import refresh
from moviefinder.indexing.refresh.store import with_refreshed
from moviefinder.indexing.writing import build_index, copy_keeping_holes
from moviefinder.infra.progress import Progress
from moviefinder.metadata import wikimedia_client
from moviefinder.search.generations import current_folder
from moviefinder.settings import Settings

YEAR = date.today().year
PLOT = "A lighthouse keeper hears bells under the sea and dives for them at night. " * 5
CATALOG = [
    Film("enwiki:1", "Whole", 1990, PLOT, plot_source="wikipedia", article="Whole"),
    Film(
        "enwiki:2", "Cut", 1974, "In two parts.", plot_source="wikipedia", movielens_id=5, rating=4
    ),
    Film("article:a", "Leadonly", 1994, lead="Leadonly is a film.", article="leadonly"),
]


class Recorder(Progress):
    def __init__(self):
        self.stages, self.warnings = {}, []

    def update(self, stage, done, total):
        self.stages[stage] = (done, total)

    def warn(self, message):
        self.warnings.append(message)


@pytest.fixture(scope="module")
def small_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    build_index(Settings(home=folder), CATALOG)
    return folder


@pytest.fixture
def wiki(serve, home, small_home, monkeypatch):
    """A fake Wikimedia with one new film, and `config`, which points a small index at it."""
    copy_keeping_holes(small_home, home)
    monkeypatch.setattr(wikimedia_client, "_FIRST_BACKOFF", 0.001)
    fake = FakeWikimedia()
    fake.add_film(10, "Salt Hours (film)", YEAR, plot=PLOT)
    fake.server = serve(fake)
    fake.section = fake.settings(fake.server, refresh_since=YEAR - 1, refresh_retries=2)
    fake.config = Settings(wikimedia=fake.section)
    return fake


def live(wiki):
    with open_index(wiki.config) as index:
        return {film.film_id: film for film in index.catalog}


def add_many(wiki, count):
    for number in range(100, 100 + count):
        wiki.add_film(number, f"Film {number}", YEAR, plot=PLOT)


def texts_asked(wiki):
    asked = [parameters(request) for request in wiki.server.requests]
    return [n for query in asked if "rvprop" in query for n in query["pageids"].split("|")]


def test_a_new_film_comes_with_its_facts(wiki):
    facts = {"directors": ["Ada Vale"], "cast": ["Cy Moor"], "genres": ["slasher film"]}
    facts |= {"aliases": ["Salz"], "imdb_id": "tt0000011", "tmdb_id": 11, "sitelinks": 20}
    wiki.add_film(11, "Ça & là? (film)", YEAR - 1, plot=f"One.\n=== Later ===\n{PLOT}", **facts)
    wiki.add_film(12, "Too Old", YEAR - 2, plot=PLOT)
    progress = Recorder()
    report = refresh(wiki.config, progress=progress)
    counts = {"checked": 4, "fetched": 2, "skipped": 0, "added": 2, "updated": 0, "mended": 0}
    assert report == {"since": YEAR - 1, "resumed": False, **counts}
    assert live(wiki)["enwiki:11"] == Film(
        film_id="enwiki:11",
        title="Ça & là?",
        year=YEAR - 1,
        plot=f"One.\n{PLOT.strip()}",
        lead=f"Ça & là? is a {YEAR - 1} film.",
        plot_source="wikipedia",
        directors=("Ada Vale",),
        cast=("Cy Moor",),
        genres=("horror",),
        countries=("France",),
        languages=("Breton",),
        other_titles=("Salz",),
        tags=("slasher",),
        runtime=97,
        imdb_id="tt0000011",
        tmdb_id=11,
        rating_count=400,
        article="Ça & là? (film)",
    )
    assert (progress.stages["Listing films"], progress.stages["Fetching articles"]) == (
        (2, 2),
        (4, 4),
    )
    assert all(r.query["maxlag"] == "5" for r in wiki.server.requests if r.path != "/sparql")
    assert refresh(wiki.config, since=YEAR - 2)["added"] == 1


def test_short_and_missing_plots_are_mended_through_redirects(wiki):
    wiki.add_film(1, "Whole", 1990, plot="Changed. " * 60)
    wiki.add_film(2, "Cut", 1974, plot=f"In two parts.\n===One===\n{PLOT}")
    wiki.add_film(3, "Renamed (film)", 1994, plot=PLOT)
    wiki.redirects["Leadonly"] = "Renamed (film)"
    report, films = refresh(wiki.config), live(wiki)
    assert (report["added"], report["updated"], report["mended"]) == (1, 2, 2)
    assert sorted(films) == ["enwiki:1", "enwiki:10", "enwiki:2", "enwiki:3"]
    assert films["enwiki:1"] == CATALOG[0]
    assert films["enwiki:2"].plot.endswith("at night.") and films["enwiki:2"].rating == 4
    assert films["enwiki:3"].former_ids == ("article:a",)
    assert with_refreshed(wiki.config, CATALOG) == [films[f"enwiki:{n}"] for n in (1, 2, 3, 10)]
    # The old id outlives the source that gave it.
    assert ("article:a",) in [film.former_ids for film in with_refreshed(wiki.config, [])]


def test_pages_that_are_not_the_film_change_nothing(wiki):
    wiki.add_page(2, "Cut", "#REDIRECT [[Whole]]")
    wiki.add_page(3, "Leadonly (novel)", f"A 1994 novel.\n==Plot==\n{PLOT}")
    del wiki.pages[10]
    wiki.redirects = dict.fromkeys(["Leadonly", "Salt Hours (film)"], "Leadonly (novel)")
    refresh(wiki.config)
    assert list(live(wiki).values()) == CATALOG


def test_only_what_changed_is_fetched_and_indexed(wiki):
    add_many(wiki, 3)
    refresh(wiki.config)
    generation = current_folder(wiki.config)
    wiki.edit(100, wiki.pages[100]["text"].replace("shrugged", "raved"))
    assert refresh(wiki.config)["fetched"] == 1
    assert current_folder(wiki.config) == generation

    wiki.server.requests.clear()
    wiki.edit(101, wiki.pages[101]["text"].replace("bells", "horns"))
    item = wiki.items[wiki.pages[102]["item"]]
    item |= {"lastrevid": 9999, "aliases": {"mul": [{"value": "Alias"}]}}
    with open_index(wiki.config) as reader:
        assert refresh(wiki.config)["updated"] == 2
        assert "bells" in reader.catalog.get("enwiki:101").plot
    assert sorted(texts_asked(wiki)) == ["101", "102"]
    with open_index(wiki.config) as index:
        assert len(index.catalog.retired_rows()) == 2
        assert "horns" in index.catalog.get("enwiki:101").plot
        assert index.catalog.get("enwiki:102").other_titles == ("Alias",)


def test_batches_of_fifty_are_continued(wiki):
    add_many(wiki, 120)
    wiki.texts_per_reply = 20
    assert refresh(wiki.config)["added"] == 121
    assert all(film.plot for name, film in live(wiki).items() if name != "article:a")
    assert len(wiki.server.requests) < 25


def test_lag_limits_and_faults_are_waited_out(wiki):
    faults = [lagged(1), Response(status=429), None, Response(b"<html>"), Response(status=503)]
    wiki.fault = lambda request: faults.pop(0) if faults and request.path != "/sparql" else None
    progress = Recorder()
    assert refresh(wiki.config, progress=progress)["added"] == 1
    assert progress.warnings[0] == "Wikimedia is busy (maxlag). Trying again in 1 s."
    assert len(progress.warnings) == 4


@pytest.mark.parametrize(
    "timeout",
    [
        Response(b"java.util.concurrent.TimeoutException", 500),
        Response(b'{"head": {'),
        Response(status=504),
    ],
)
def test_a_query_that_times_out_is_split(wiki, timeout):
    wiki.add_film(11, "In December", YEAR, plot=PLOT, month=12)
    wiki.fault = lambda r: timeout if r.query.get("query", "").count("-01-01T") == 2 else None
    assert refresh(wiki.config)["added"] == 2
    wiki.fault = lambda request: timeout
    with pytest.raises(ServiceError, match=r"ran out of time.*wikimedia\.sparql_url"):
        refresh(wiki.config)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Response(b"No.", 403), r"403\. Check wikimedia\.contact"),
        ({"error": {"code": "badvalue"}}, r"refused a request \(badvalue\)"),
        ({"hello": "world"}, "cannot be read"),
    ],
)
def test_a_refusal_is_explained_and_not_retried(wiki, reply, message):
    wiki.fault = lambda request: reply
    with pytest.raises(ServiceError, match=message):
        refresh(wiki.config)
    assert len(wiki.server.requests) == 1


def test_an_unreadable_page_is_skipped_and_tried_next_time(wiki):
    item = wiki.add_film(11, "Odd", YEAR, plot=PLOT)
    item["claims"]["P2047"][0]["mainsnak"]["datavalue"]["value"] = "long"
    progress = Recorder()
    report = refresh(wiki.config, progress=progress)
    assert (report["added"], report["skipped"]) == (1, 1) and "Odd" in progress.warnings[0]
    del item["claims"]["P2047"]
    assert refresh(wiki.config)["added"] == 1


def test_an_outage_keeps_what_was_fetched_and_the_next_run_goes_on(wiki):
    add_many(wiki, 70)
    wiki.fault = lambda request: Response(status=503) if len(texts_asked(wiki)) > 50 else None
    with pytest.raises(ServiceError, match=r"HTTP 503.*refresh` again"):
        refresh(wiki.config, since=YEAR)
    assert len(live(wiki)) == len(CATALOG) + 50
    wiki.fault = lambda request: None
    report = refresh(wiki.config)
    assert (report["since"], report["resumed"], report["added"]) == (YEAR, True, 21)


def test_a_killed_run_is_resumed_without_asking_again(wiki):
    add_many(wiki, 70)
    wiki.fault = lambda request: wiki.server.closing.wait() if len(texts_asked(wiki)) > 50 else None
    script = (
        "from moviefinder.indexing.refresh.run import refresh; "
        "from moviefinder.settings import Settings; "
        f"refresh(Settings(wikimedia={wiki.section!r}))"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        try:
            eventually(lambda: len(texts_asked(wiki)) > 50, seconds=60)
        finally:
            process.kill()
    assert len(live(wiki)) == len(CATALOG)
    wiki.fault = lambda request: None
    wiki.server.requests.clear()
    report = refresh(wiki.config)
    assert (report["resumed"], report["fetched"], report["added"]) == (True, 21, 71)
    assert "/sparql" not in {request.path for request in wiki.server.requests}


def test_an_index_that_lacks_stored_films_is_made_good(wiki):
    refresh(wiki.config)
    build_index(wiki.config, CATALOG)
    report = refresh(wiki.config)
    assert (report["fetched"], report["added"]) == (0, 1)


def test_fetched_films_survive_dropping_the_index(wiki, home):
    refresh(wiki.config)
    shutil.rmtree(home / "index")
    assert live(wiki)["enwiki:10"].title == "Salt Hours"


def test_the_users_own_plots_stay_and_are_not_duplicated(wiki):
    mine = [
        Film("user:a", "Salt Hours", YEAR, "My own telling of it. " * 30, plot_source="user"),
        Film("user:b", "Cut", 1974, "My version of both parts. " * 30, plot_source="user"),
    ]
    rows = [OwnFilm(film, "mine.csv") for film in mine]
    with closing(OwnStore(wiki.config)) as store:
        store.change(rows, [], None)
    build_index(wiki.config, with_own_films(wiki.config, CATALOG))
    wiki.add_film(2, "Cut", 1974, plot=PLOT, directors=["Ada Vale"])
    assert refresh(wiki.config, since=1974)["updated"] == 2
    films = live(wiki)
    assert len(films) == len(CATALOG) + 1
    assert [films[name].plot for name in ("enwiki:10", "enwiki:2")] == [film.plot for film in mine]
    assert films["enwiki:2"].directors == ("Ada Vale",)
    assert refresh(wiki.config)["updated"] == 0


def test_bad_calls_are_refused_before_any_request(wiki, home):
    with pytest.raises(ConfigError, match=r"wikimedia\.contact"):
        refresh(Settings(wikimedia=wiki.section | {"contact": None}))
    for year in (0, 24, YEAR + 1):
        with pytest.raises(InputError, match="between 1880 and"):
            refresh(wiki.config, since=year)
    with FileLock(home / "refresh.lock"), pytest.raises(StorageError, match="Another refresh"):
        refresh(wiki.config)
    with pytest.raises(StorageError, match="MOVIEFINDER_HOME"):
        refresh(Settings(home=home / "index" / "CURRENT" / "home", wikimedia=wiki.section))
    assert not wiki.server.requests


def test_the_query_services_lag_does_not_hold_up_reads(wiki):
    lag = Response({"error": {"code": "maxlag", "type": "wikibase-queryservice"}})
    wiki.fault = lambda request: lag if "maxlag" in request.query else None
    assert refresh(wiki.config)["added"] == 1
