import copy

import pytest

from moviefinder.catalog.film import Film
from moviefinder.search.candidates import candidate_of
from moviefinder.testing import fake_services
from moviefinder.understanding import commands as c
from moviefinder.understanding.applying import apply
from moviefinder.understanding.memory import changes, new_search, understood

FILMS = {name: candidate_of(Film(name, name, 1990), 0.2) for name in ("Ant", "Bee", "Cow")}
SEARCHING = new_search() | {
    "phase": "refinement",
    "no_spoilers": False,
    "candidates": [FILMS["Ant"], FILMS["Bee"]],
    "clues": ["a dog and a submarine"],
    "questions": [{"id": "plot:hospital"}],
    "rejected": ["Cow"],
    "cycles": 5,
}
SETTINGS = fake_services(["Jaws"], conversation={"max_clue_chars": 40}).settings


def applied(*commands, past=(), **memory):
    memory = SEARCHING | memory
    before = copy.deepcopy(memory)
    outcome = apply(commands, memory, past, SETTINGS, FILMS.__getitem__)
    assert memory == before
    return outcome


def test_a_rejection_an_answer_and_a_clue_add_up():
    now = applied(c.Reject(["Bee"]), c.Answer("plot:hospital", "yes"), c.AddClue("a boat")).memory
    assert (now["clues"][1:], now["rejected"]) == (["a boat"], ["Cow", "Bee"])
    assert (now["answers"][0]["option"], now["asked"]) == ("yes", ["plot:hospital"])


def test_one_film_costs_no_round_but_a_list_or_many_single_ones_do():
    assert applied(c.Reject(["Ant"])).effort == "free"
    assert applied(c.Reject(["Ant", "Bee"])).effort == "round"
    assert applied(c.Reject(["Ant"]), singles=5).effort == "round"


def test_a_detail_after_the_end_continues_the_search():
    now = applied(c.AddClue("a boat"), phase="ended").memory
    assert (now["phase"], now["cycles"], now["rejected"]) == ("refinement", 0, ["Cow"])
    assert len(now["clues"]) == 2


def test_a_denied_thing_leaves_the_clues_until_it_is_told_again():
    now = applied(c.DenyClue("submarine")).memory
    assert (now["clues"], now["denied"]) == (["a dog and"], ["submarine"])
    assert applied(c.AddClue("a submarine after all"), **now).memory["denied"] == []


def test_the_clues_are_bounded_but_keep_the_first_and_the_newest():
    now = applied(c.AddClue("the newest clue"), clues=["the first clue", "the second clue"]).memory
    assert now["clues"] == ["the first clue", "the newest clue"]


def test_an_entry_of_understood_can_be_forgotten():
    memory = SEARCHING | {"denied": ["cats"]}
    entry = understood(memory)[1]["id"]
    assert applied(c.Forget(entry), **memory).memory["denied"] == []
    assert applied(c.Forget(entry)).next is None


@pytest.mark.parametrize(
    "command",
    [
        c.NewSearch(),
        c.AddClue("a boat"),
        c.DropClue("dog"),
        c.Confirm("Cow"),
        c.Reject(["Ant", "Bee"]),
        c.Restore(["Cow"]),
        c.More(),
        c.Spoilers(False),
        c.Wish("for_me", {}),
    ],
    ids=repr,
)
def test_undo_reverses_any_step(command):
    done = applied(command)
    assert done.memory != SEARCHING
    step = {"did": done.did, "before": changes(done.memory, SEARCHING)}
    assert applied(c.Undo(), past=[step], **done.memory).memory == SEARCHING
