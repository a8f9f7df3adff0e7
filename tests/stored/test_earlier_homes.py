"""Homes that released versions wrote must open whole. See write_home.py."""

import tarfile
from pathlib import Path

import pytest

from moviefinder import MovieFinder


@pytest.fixture(params=sorted(Path(__file__).parent.glob("home-*.tar.xz")), ids=lambda p: p.name)
def earlier(request, home):
    with tarfile.open(request.param) as archive:
        archive.extractall(home, filter="data")
    with MovieFinder() as finder:
        yield finder


def best(finder, text):
    return finder.search(text, threshold=0)[0]["title"]


def test_the_index_is_searched_and_updated_without_a_rebuild(earlier):
    assert not earlier.catalog_status()["starter"]
    assert best(earlier, "a police chief hunts a great white shark") == "Jaws"
    assert "shark" in earlier.search("a great white shark", threshold=0)[0]["matched"]
    assert len(earlier.recommendations().similar("Jaws")) == 3
    earlier.own_films.remove("Tusk Loaf")
    assert earlier.match("Tusk Loaf")[0]["film"] is None


def test_conversations_are_read_and_go_on(earlier):
    assert {each["id"] for each in earlier.conversations(user="ann")} == {"searching", "found"}
    found, searching = (earlier.conversation(name, user="ann") for name in ("found", "searching"))
    assert found.turns()[1]["message"] == "the first one"
    assert "Spielberg" in found.send("who directed it?").text
    assert searching.send("the first one").confirmed["title"] == "Jaws"


def test_tastes_imports_and_their_undo_steps_are_there(earlier):
    def marks():
        return {each["title"]: each["kinds"] for each in earlier.history("ann").list()}

    assert marks() == {"Tusk Loaf": ["liked"], "Alien": ["seen"], "Zyxqw Vvv": ["seen"]}
    earlier.history("ann").undo()
    assert "Tusk Loaf" not in marks()


def test_added_and_refreshed_films_outlive_the_index(earlier):
    earlier.drop()
    assert best(earlier, "a walrus opens a bakery on an iceberg") == "Tusk Loaf"
    assert best(earlier, "a lighthouse keeper dives for bells under the sea") == "Salt Hours"


def test_conversations_of_format_1_go_on_with_their_rejections(settings):
    with tarfile.open(Path(__file__).with_name("conversations-1.tar.xz")) as archive:
        archive.extractall(settings.home, filter="data")
    with MovieFinder() as finder:

        def shown(name, text):
            reply = finder.conversation(name, user="ann", create=False).send(text)
            return [each["title"] for each in reply.candidates], reply

        titles, _ = shown("searching", "the shark eats swimmers")
        assert len(titles) == 5
        assert "Jaws" not in titles
        assert "Coscarelli" in shown("asking", "who directed it?")[1].text
        titles, _ = shown("asking", "no wait, that's not it")
        assert titles
        assert not {"Phantasm", "Terminator 2: Judgment Day"} & {*titles}
        titles, reply = shown("watching", "more")
        assert not {"The Big Lebowski", "Forrest Gump", "Jumanji", "Fargo"} & {*titles}
        assert [1990 <= each["year"] < 2000 for each in reply.candidates] == [True] * 3
