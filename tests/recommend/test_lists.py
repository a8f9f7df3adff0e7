"""Lists from the real starter index."""

import json
import subprocess
import sys

import pytest

from moviefinder import MovieFinder, MovieFinderError, Settings
from moviefinder.infra.metrics import REGISTRY

HORRORS = ("The Exorcist", "Halloween 1978", "The Shining")


def titles(found):
    return [each["title"] for each in found]


def facts(found):
    return [each["facts"] for each in found]


@pytest.fixture
def lists(finder):
    return finder.recommendations()


def test_a_new_user_gets_three_popular_films_and_an_invitation(lists):
    found = lists.for_me()
    assert len({tuple(each["genres"]) for each in facts(found)}) == 3
    assert any("name a few favourites" in notice for notice in found.notices)


def test_without_tmdb_the_list_is_called_popular(lists):
    assert any("popular films of all years" in notice for notice in lists.trending().notices)


def test_three_horror_likes_move_the_very_next_list(lists):
    def horrors():
        return sum("horror" in each["genres"] for each in facts(lists.for_me(6)))

    before = horrors()
    for title in HORRORS:
        lists.update_preference(title, "liked")
    assert horrors() >= 5 > before


def test_a_change_in_another_process_moves_a_cached_list(lists):
    first = lists.similar("Jaws")[0]
    program = "import sys, moviefinder as m; m.MovieFinder().recommendations()"
    program += ".update_preference(sys.argv[1], 'seen')"
    subprocess.run([sys.executable, "-c", program, first["film_id"]], check=True)
    assert first["title"] not in titles(lists.similar("Jaws"))


@pytest.mark.parametrize("kind", ["seen", "disliked"])
def test_a_marked_film_is_left_out_and_the_list_refills(lists, kind):
    first = lists.similar("Alien")
    lists.update_preference(first[0]["film_id"], kind)
    later = lists.similar("Alien")
    assert len(later) == 3
    assert first[0]["title"] not in titles(later)
    assert first[0]["title"] in lists.undo()
    assert titles(lists.similar("Alien")) == titles(first)


def test_tastes_are_each_users_own(finder):
    finder.recommendations("ann").update_preference("Jaws", "liked")
    assert finder.recommendations("bob").preferences() == []
    finder.recommendations("bob").erase()
    assert [each["kinds"] for each in finder.recommendations("ann").preferences()] == [["liked"]]


def test_a_list_is_not_all_sequels(lists):
    assert sum(title.startswith("Alien") for title in titles(lists.similar("Alien"))) == 1


def test_reasons_are_true(finder, lists):
    seed = finder.film(finder.match("Jaws")[0]["film"]["film_id"])["facts"]
    found = lists.similar("Jaws", 30)
    by_director = [each for each in found if "Same director" in " ".join(each["evidence"])]
    assert by_director
    assert all(seed["directors"][0] in each["facts"]["directors"] for each in by_director)
    assert all(each["evidence"] for each in found)
    assert not any("People who liked" in " ".join(each["evidence"]) for each in found)


@pytest.mark.parametrize(
    ("wishes", "holds"),
    [
        ("a comedy", lambda film: "comedy" in film["facts"]["genres"]),
        ("no horror", lambda film: "horror" not in film["facts"]["genres"]),
        ("from the 90s", lambda film: 1990 <= film["year"] <= 1999),
        ("under 100 minutes", lambda film: film["facts"]["runtime"] < 100),
        ("in Japanese", lambda film: "Japanese" in film["facts"]["languages"]),
        ("by Spielberg", lambda film: "Steven Spielberg" in film["facts"]["directors"]),
    ],
)
def test_wishes_are_honoured(lists, wishes, holds):
    assert not all(map(holds, lists.similar("Alien", 5)))
    found = lists.similar("Alien", 5, wishes)
    assert len(found) == 5
    assert all(map(holds, found))


@pytest.mark.parametrize(
    ("wishes", "notice"),
    [
        ("family-friendly", "Ages are estimates"),
        ("on Netflix", "needs TMDB_API_KEY"),
        ("rated 8 or more", "has no ratings"),
        ("please", "None of the wishes was understood"),
        ("a Japanese western musical from the 1920s", "I let go of"),
        ("an Oscar winner", "no way to choose by"),
    ],
)
def test_a_wish_that_cannot_be_kept_is_named(lists, wishes, notice):
    assert notice in " ".join(lists.for_me(wishes=wishes).notices)


@pytest.mark.parametrize("title", ["Toy Story", "Coraline", "Monsters, Inc."])
def test_a_childrens_film_never_leads_to_adult_horror(lists, title):
    genres = [each["genres"] for each in facts(lists.similar(title, 40))]
    assert len(genres) == 40
    assert not [each for each in genres if "horror" in each and "family" not in each]


def test_a_film_added_a_moment_ago_is_reached_by_its_plot(finder, lists, tmp_path):
    lists.similar("Jaws")
    plot = (
        "A great white shark kills swimmers at a beach town, and a police chief hunts it by boat."
    )
    film = {"title": "Fin Season", "year": 1977, "plot": plot, "director": "Steven Spielberg"}
    (tmp_path / "films.json").write_text(json.dumps([film]))
    finder.own_films.add(tmp_path / "films.json")
    assert "Fin Season" in titles(lists.similar("Jaws", 10))
    assert "Jaws" in titles(lists.similar("Fin Season"))


def test_a_step_down_is_told_and_counted(lists):
    def count():
        labels = {"part": "recommend_collaborative"}
        return REGISTRY.get_sample_value("moviefinder_degraded_total", labels) or 0

    before = count()
    assert "no viewers' ratings" in " ".join(lists.similar("Jaws").notices)
    assert count() == before + 1


def test_the_weights_can_be_overridden(lists):
    only_fame = {"collaborative": 0, "graph": 0, "taste": 0, "trending": 1}
    with MovieFinder(Settings(recommend={"weights": {"similar": only_fame}})) as other:
        assert "Rocky II" not in titles(other.recommendations().similar("Rocky"))
    assert "Rocky II" in titles(lists.similar("Rocky"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Zyxqw Vvv",), "I know no film"),
        ((" ",), "Name a film"),
        (("Jaws", 0), "from 1 to 100"),
        (("Jaws", 3, "x" * 2000), "at most 1,000"),
    ],
)
def test_bad_input_is_named(lists, arguments, message):
    with pytest.raises(MovieFinderError, match=message):
        lists.similar(*arguments)


def test_the_four_tools(lists):
    tools = {tool.name: tool for tool in lists.tools()}
    marked = tools["update_preference"].invoke({"title": "Alien", "preference": "liked"})
    assert (marked["film"]["title"], marked["changed"]) == ("Alien", True)
    assert "Aliens" in titles(tools["get_recommendations"].invoke({})["results"])
    assert len(tools["get_trending"].invoke({"limit": 4})["results"]) == 4
    assert "no film" in tools["get_similar_titles"].invoke({"title": "Zyxqw Vvv"})["error"]
