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
from moviefinder.understanding.commands import Chat, stored

SHOWN = [candidate_of(Film(f"own:{n}", title, 1990), 0.2) for n, title in enumerate(["Ant", "Bee"])]


@pytest.fixture
def run():
    def run(node, *commands, services=None, **values):
        searching = {"phase": "refinement", "candidates": SHOWN, "clues": ["a dog"], "cycles": 1}
        state = fake_state(**{**searching, "commands": stored(*commands), **values})
        before = copy.deepcopy(state)
        update = outcome(node, state, services or fake_services())
        assert state == before
        return update

    return run


@pytest.mark.parametrize(
    ("effort", "before", "after", "phase"),
    [
        ("round", 1, 2, None),
        ("round", 5, None, "ended"),
        ("progress", 5, 6, None),
        ("free", 5, None, None),
    ],
)
def test_refine_counts_rounds_and_lets_a_last_clue_through(run, effort, before, after, phase):
    update = run(refine, cycles=before, draft={"effort": effort})
    assert (update.get("cycles"), update.get("phase")) == (after, phase)


def test_enrich_keeps_every_candidate_when_one_lookup_fails(run, serve, settings):
    tmdb = FakeTmdb([movie(1, "Ant", 1990), movie(2, "Bee", 1990)])
    server = serve(lambda request: error(500) if request.path.endswith("/1") else tmdb(request))
    keyed = {"tmdb": FakeTmdb.settings(server, retries=0)}
    with closing(Services(Settings(**keyed))) as services:
        update = run(enrich, services=services, draft={"listing": "found"})
    assert [bool(each["facts"]["trailer"]) for each in update["candidates"]] == [False, True]
    assert [each["confidence"] for each in update["candidates"]] == [0.2, 0.2]
    assert "TMDB" in update["notices"][0]


def test_confirm_tells_of_the_pick(run):
    update = run(confirm, draft={"changes": {"phase": "qa", "confirmed": SHOWN[1]}})
    assert (update["phase"], update["confirmed"]) == ("qa", SHOWN[1])
    assert "Bee (1990)" in update["said"]


def test_give_up_says_what_was_tried_and_where_else_to_ask(run):
    update = run(give_up, tried=["Ant (1990)"], cycles=5)
    assert (update["phase"], update["candidates"]) == ("ended", [])
    for expected in ("a dog", "Ant (1990)", "tipofmytongue", "keep going"):
        assert expected in update["said"]


def test_guide_advises_by_phase_and_leaves_the_search_alone(run):
    update = run(guide, Chat("thanks"))
    assert "none of these" in update["said"]
    assert update["draft"]["changes"] == {}
