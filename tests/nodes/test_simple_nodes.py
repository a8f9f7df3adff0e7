"""refine, enrich, confirm, give_up and guide, each on a made-up state."""

import copy
from contextlib import closing

import pytest
from fake_tmdb import FakeTmdb, error, movie
from model_scripts import outcome

from moviefinder import Settings
from moviefinder.catalog.film import Film
from moviefinder.nodes.confirm import confirm
from moviefinder.nodes.enrich import enrich
from moviefinder.nodes.give_up import give_up
from moviefinder.nodes.guide import guide
from moviefinder.nodes.refine import refine
from moviefinder.search.candidates import candidate_of
from moviefinder.services import Services
from moviefinder.testing import fake_services, fake_state

SHOWN = [candidate_of(Film(f"own:{n}", title, 1990), 0.2) for n, title in enumerate(["Ant", "Bee"])]
YES = {"question": "plot:dog", "option": "yes", "weight": 1}


@pytest.fixture
def run():
    def run(node, intent, settings=None, services=None, **values):
        searching = {"phase": "refinement", "candidates": SHOWN, "clues": ["a dog"], "cycles": 1}
        state = fake_state(**{**searching, "intent": intent, **values})
        before = copy.deepcopy(state)
        update = outcome(node, state, services or fake_services(**settings or {}))
        assert state == before
        return update

    return run


def test_refine_adds_the_clue_the_answer_and_the_rejection(run):
    intent = {"kind": "reject", "rejected": [1], "clue": "on a boat", "answers": [YES]}
    update = run(refine, intent, rejected=["own:9"], questions=[{"id": "plot:dog"}])
    assert update["clues"] == ["a dog", "on a boat"]
    assert (update["rejected"], update["answers"]) == (["own:9", "own:1"], [YES])
    assert update["asked"] == ["plot:dog"]


def test_refine_starts_a_new_search_clean(run):
    update = run(refine, {"kind": "new_search", "clue": "a cat"}, rejected=["own:9"], answers=[YES])
    assert [update[key] for key in ("clues", "rejected", "answers", "cycles")] == [
        ["a cat"],
        [],
        [],
        0,
    ]


def test_refine_ends_the_search_when_the_cycles_are_spent_and_can_go_on(run):
    assert run(refine, {"kind": "more"}, cycles=5)["phase"] == "ended"
    update = run(refine, {"kind": "more"}, cycles=5, phase="ended")
    assert (update["phase"], update["cycles"], update["clues"]) == ("refinement", 0, ["a dog"])


def test_refine_takes_back_a_confirmation_even_in_the_last_cycle(run):
    update = run(refine, {"kind": "correct"}, phase="qa", confirmed=SHOWN[0], cycles=5)
    assert (update["phase"], update["confirmed"], update["rejected"]) == (
        "refinement",
        None,
        ["own:0"],
    )


def test_refine_bounds_the_clues_but_keeps_the_first_and_the_newest(run):
    limit = {"conversation": {"max_clue_chars": 12}}
    update = run(refine, {"kind": "clue", "clue": "newest"}, limit, clues=["first", "second"])
    assert update["clues"] == ["first", "newest"]


def test_enrich_keeps_every_candidate_when_one_lookup_fails(run, serve, settings):
    tmdb = FakeTmdb([movie(1, "Ant", 1990), movie(2, "Bee", 1990)])
    server = serve(lambda request: error(500) if request.path.endswith("/1") else tmdb(request))
    keyed = {"tmdb": FakeTmdb.settings(server, retries=0)}
    with closing(Services(Settings(**keyed))) as services:
        update = run(enrich, {"kind": "clue"}, services=services, draft={"listing": "found"})
    assert [bool(each["facts"]["trailer"]) for each in update["candidates"]] == [False, True]
    assert [each["confidence"] for each in update["candidates"]] == [0.2, 0.2]
    assert "TMDB" in update["notices"][0]


def test_confirm_drafts_the_pick(run):
    update = run(confirm, {"kind": "pick", "pick": 1})
    assert (update["phase"], update["confirmed"]) == ("qa", SHOWN[1])
    assert "Bee (1990)" in update["said"]


def test_give_up_says_what_was_tried_and_where_else_to_ask(run):
    update = run(give_up, {"kind": "reject"}, tried=["Ant (1990)"], cycles=5)
    assert (update["phase"], update["candidates"]) == ("ended", [])
    for expected in ("a dog", "Ant (1990)", "tipofmytongue", "keep going"):
        assert expected in update["said"]


def test_guide_advises_by_phase_and_leaves_the_search_alone(run):
    update = run(guide, {"kind": "greeting", "text": "thanks"})
    assert "none of these" in update["said"]
    assert update["draft"]["view"] == {}
