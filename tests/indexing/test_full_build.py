import errno
import json
import multiprocessing
import os
import signal

import numpy as np
import pytest
from tiny_sources import FILES, write_mirror

from moviefinder import MovieFinder, Settings
from moviefinder.catalog import download
from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError
from moviefinder.indexing.writing import update_index
from moviefinder.infra.progress import Progress
from moviefinder.search.generations import current_folder

WALRUS = "a lighthouse keeper and a talking walrus on a frozen island"
SPHERES = "90s, a boy in a shed, flying metal balls with blades"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "pinned_files", lambda: FILES)
    return write_mirror(tmp_path / "mirror")


def titles(finder, text, **options):
    return [each["title"] for each in finder.search(text, **options)]


def test_the_first_search_builds_the_starter_and_says_so():
    with MovieFinder() as finder:
        found = finder.search(SPHERES)
    assert found[0]["title"].startswith("Phantasm")
    assert "moviefinder setup" in found.notices[0]


def test_an_open_finder_moves_to_the_index_that_another_builds(finder, mirror):
    assert "The Walrus Keeper" not in titles(finder, WALRUS)
    with MovieFinder() as other:
        report = other.setup(mirror=mirror)
    assert 0 < report["coverage"]["rating"] < report["coverage"]["directors"]
    assert titles(finder, WALRUS)[0] == "The Walrus Keeper"
    assert finder.search(WALRUS).notices == []


def test_movielens_can_be_left_out(mirror):
    with MovieFinder(Settings(catalog={"use_movielens": False})) as finder:
        report = finder.setup(mirror=mirror)
        assert titles(finder, WALRUS)[0] == "The Walrus Keeper"
    assert report["coverage"]["rating"] == 0
    assert not list(finder.settings.home.glob("downloads/movielens*"))
    assert not list(finder.settings.home.glob("downloads/credits*"))


def test_an_index_with_the_first_editions_facts_says_once_that_setup_would_help(finder, mirror):
    finder.setup(mirror=mirror)
    [stamp] = finder.settings.home.glob("index/*/facts-*")
    stamp.unlink()
    assert "for better genres" in finder.search(WALRUS).notices[0]
    with MovieFinder() as later:
        assert later.search(WALRUS).notices == []


def test_pornography_is_shown_only_when_allowed(finder, mirror):
    finder.setup(mirror=mirror)
    assert titles(finder, "Velvet Plumbers", limit=1000, threshold=0).count("Velvet Plumbers") == 1
    with MovieFinder(Settings(catalog={"include_adult": True})) as allowed:
        assert titles(allowed, "Velvet Plumbers")[0] == "Velvet Plumbers"


class KilledAt(Progress):
    def __init__(self, stage):
        self.stage = stage

    def update(self, stage, done, total):
        if stage == self.stage:
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("stage", ["Reading plots", "Optimising"])
def test_a_killed_build_leaves_the_index_working_and_is_swept_up(settings, stage):
    from moviefinder.indexing.full_build import set_up

    before = current_folder(settings)
    arguments = (settings, True, None, KilledAt(stage))
    # The test's own module cannot be imported by name, so the child inherits it.
    process = multiprocessing.get_context("fork").Process(target=set_up, args=arguments)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    with MovieFinder(settings) as finder:
        assert current_folder(settings) == before
        assert titles(finder, "Jumanji")[0] == "Jumanji"
        finder.setup(starter=True)
    assert len(list(before.parent.glob("gen-*"))) == 1


def test_a_full_disk_is_named_and_leaves_the_index_working(finder, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "save", full)
    with pytest.raises(CatalogError, match="No space left"):
        finder.setup(starter=True)
    assert titles(finder, "Jumanji")[0] == "Jumanji"
    assert len(list(finder.settings.home.glob("index/gen-*"))) == 1


@pytest.mark.parametrize(
    "name",
    ["manifest.json", "films.sqlite", "terms.npy", "weights/table.npy", "../CURRENT", "qdrant"],
)
def test_a_damaged_index_says_how_to_rebuild_and_setup_mends_it(settings, name):
    damaged = current_folder(settings) / name
    for path in damaged.rglob("*.json") if damaged.is_dir() else [damaged]:
        path.write_bytes(b"\xff garbage")
    with MovieFinder(settings) as finder:
        with pytest.raises(CatalogError, match="moviefinder setup"):
            finder.search(SPHERES)
        assert "moviefinder setup" in finder.ask(SPHERES).text
        finder.setup(starter=True)
        assert finder.search(SPHERES)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"format": 2}, "Upgrade"),
        ({"encoder": "other"}, "encoder is other"),
        ({"metric": "x"}, "metric"),
    ],
)
def test_an_index_built_otherwise_is_refused_with_the_fix(finder, change, said):
    path = current_folder(finder.settings) / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(CatalogError, match=f"{said}.*moviefinder setup"):
        finder.search(SPHERES)


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with MovieFinder(Settings(home=tmp_path / "file" / "home")) as finder:
        assert "MOVIEFINDER_HOME" in finder.ask(SPHERES).text


def test_an_update_adds_replaces_and_removes_films(finder):
    jumanji = finder.search("Jumanji")[0]["film_id"]
    update_index(finder.settings, [Film("own:1", "Old Name", 2026, "Bees run a bank.")], [jumanji])
    update_index(finder.settings, [Film("own:1", "Tusks", 2026, WALRUS)])
    assert titles(finder, WALRUS)[0] == "Tusks"
    assert not {"Jumanji", "Old Name"} & {*titles(finder, "Jumanji bees", limit=1000, threshold=0)}
    assert all(check["ok"] for check in finder.doctor())


def test_drop_removes_the_index_and_keeps_conversations(finder):
    conversation = finder.conversation()
    conversation.send(SPHERES)
    assert finder.drop()
    assert not (finder.settings.home / "index").exists()
    assert not finder.drop()
    assert finder.conversation(conversation.id).send("the first one").phase == "qa"
