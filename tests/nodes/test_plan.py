import threading
from functools import partial

import pytest
from fake_openai import Script
from fake_tmdb import FakeTmdb, movie
from model_scripts import PLAN, SHARK, describing, film_named, outcome, recalling, scripted

from moviefinder.nodes.plan import plan as node
from moviefinder.testing import fake_services

pytestmark = pytest.mark.usefixtures("settings")
SPANISH = "una película sobre un tiburón que ataca a los bañistas en la playa de un pueblo"
plan = partial(outcome, node)


def test_without_a_model_there_is_no_plan():
    assert node(describing(SHARK), fake_services()) == {}


def test_the_planner_fills_in_a_search_call_which_is_checked():
    wild = {"genres": ["Horror", "sharky", 7], "country": None, "neighbours": 99}
    update = plan(describing(SHARK), scripted(Script(planner=PLAN | wild)))
    assert update["plan"]["call"] == PLAN | {"genres": ["horror"], "country": "", "neighbours": 20}
    assert update["tokens"] == {"planner": {"input": 100, "output": 10}}
    assert update["notices"] == []


@pytest.mark.parametrize("reply", ["It is Jaws!", "", {"query": None}, {"other": 1}])
def test_a_useless_reply_earns_a_notice(reply):
    update = plan(describing(SHARK), scripted(Script(planner=reply)))
    assert update["plan"]["call"] is None
    assert update["notices"] == [
        "The planner model's reply could not be used. I went on without it."
    ]


def test_a_clue_is_translated_once_and_stays_so_when_the_model_fails():
    replies = iter([PLAN | {"language": "Spanish", "english": SHARK}, "Oops."])
    script = Script(planner=lambda _: next(replies))
    services = scripted(script)
    first = plan(describing(SPANISH), services)["plan"]
    second = plan(describing(SPANISH, "it was from the 70s", plan=first), services)["plan"]
    assert first["translations"] == second["translations"] == {SPANISH: SHARK}
    assert script.calls[1].data == {"clues": [SHARK, "it was from the 70s"]}


def test_english_keywords_are_not_replaced_by_a_supposed_translation():
    script = Script(planner=PLAN | {"language": "French", "english": "a dog"})
    made = plan(describing("flying metal balls"), scripted(script))["plan"]
    assert made["translations"] == {"flying metal balls": "flying metal balls a dog"}


def test_no_call_is_spent_on_a_title_or_on_clues_already_planned():
    script = Script(planner=PLAN)
    services = scripted(script)
    assert plan(describing("jaws"), services)["plan"] == {"is_title": True}
    again = describing(SHARK, plan={"call": PLAN}) | {"clues": [SHARK]}
    assert plan(again, services)["plan"]["call"] == PLAN
    assert not script.calls


def test_only_real_films_that_were_not_turned_down_are_kept():
    script = Script(recall=None)
    services = scripted(script)
    jaws, alien, titanic = (film_named(services, name) for name in ("Jaws", "Alien", "Titanic"))
    guesses = [
        ("Jaws", 1975, 50),
        ("The Gill Parade", 1981, 30),
        ("Alien", 1979, 9),
        ("Titanik", 1997, 5),
    ]
    script.replies["recall"] = recalling(services, *guesses)
    recalled = plan(describing(SHARK, rejected=[alien.film_id]), services)["plan"]["recalled"]
    assert recalled == {"chances": {jaws.film_id: 0.5, titanic.film_id: 0.05}, "trust": 1}
    assert script.calls[0].data["ruled_out"] == ["Alien (1979)"]


@pytest.mark.parametrize(("mistakes", "expected"), [(0, ["tmdb:7"]), (2, [])])
def test_a_trusted_guess_that_the_catalogue_lacks_is_found_at_tmdb(serve, mistakes, expected):
    tmdb, script = FakeTmdb([movie(7, "The Gill Parade", 1981)]), Script(recall=None)
    services = scripted(script, tmdb=tmdb.settings(serve(tmdb), timeout=30, deadline=30))
    script.replies["recall"] = recalling(services, ("The Gill Parade", 1981, 80), mistakes=mistakes)
    assert list(plan(describing(SHARK), services)["plan"]["recalled"]["chances"]) == expected
    services.close()


def test_planner_and_recall_run_at_the_same_time():
    meeting = threading.Barrier(2, timeout=30)

    def once_both_are_in(reply):
        return lambda _: (meeting.wait(), reply)[1]

    script = Script(planner=once_both_are_in(PLAN), recall=once_both_are_in({"films": []}))
    update = plan(describing(SHARK), scripted(script))
    assert (update["notices"], set(update["tokens"])) == ([], {"planner", "recall"})


def test_guesses_that_are_not_used_up_are_not_asked_for_again():
    script = Script(recall={"films": []})
    services, earlier = scripted(script), {"recalled": {"chances": {"enwiki:1": 0.5}, "trust": 1}}
    again = describing(SHARK, plan=earlier) | {"clues": [SHARK]}
    assert plan(again, services)["plan"]["recalled"] == earlier["recalled"]
    assert not script.calls
    plan(again | {"rejected": ["enwiki:1"]}, services)
    assert len(script.calls) == 1
