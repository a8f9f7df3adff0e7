from functools import partial

import pytest
from fake_openai import Script
from langchain_core.messages import AIMessage, HumanMessage
from model_scripts import SHARK, outcome, scripted

from moviefinder.nodes.classify import classify as node
from moviefinder.services import Services
from moviefinder.state import completed
from moviefinder.testing import fake_services, fake_state
from moviefinder.understanding.commands import Confirm, stored

pytestmark = pytest.mark.usefixtures("settings")
classify = partial(outcome, node)
GERMAN = "genau, der zweite Streifen, Alien"


def looking_at_films(text, **more):
    messages, shown = [HumanMessage(text, id="newest")], ["Jaws", "Alien", "Titanic"]
    return fake_state(clues=[SHARK], candidates=shown, messages=messages, **more)


def reading(act, check="clue", films=("Alien",)):
    return {"check": check, "parts": [{"act": act, "text": GERMAN, "films": films, "things": []}]}


def test_a_turn_starts_clean_and_returns_only_what_it_changes():
    state = looking_at_films("the second one", notices=["old"], tokens={"qa": {}})
    update = node(state, fake_services())
    assert update["commands"] == stored(Confirm(state["candidates"][1]["film_id"]))
    assert (update["notices"].value, update["tokens"].value) == ([], {})
    assert update.keys() == {"commands", "draft", "error", "notices", "tokens"}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "empty"),
        ("x " * 20_000, "limit"),
        ([{"type": "image_url", "image_url": "data:"}], "images"),
    ],
    ids=["blank", "long", "image"],
)
def test_a_message_that_cannot_be_used_is_named_and_not_kept(content, problem):
    update = classify(completed({"messages": [HumanMessage(content, id="newest")]}), Services())
    assert problem in update["error"]
    assert len(update["messages"][-1].content) <= 200


def test_old_messages_leave_the_state():
    messages = [AIMessage("old", id=str(n)) for n in range(45)] + [HumanMessage(SHARK, id="newest")]
    update = classify(completed({"messages": messages}), Services())
    assert [each.id for each in update["messages"]] == [str(n) for n in range(7)]


def test_a_bare_number_needs_no_model():
    script = Script(classifier="")
    assert classify(looking_at_films("2"), scripted(script))["confirmed"]["title"] == "Alien"
    assert not script.calls


@pytest.mark.parametrize(
    ("act", "command"), [("confirm", "Confirm"), ("reject", "Reject"), ("ask.year", "Ask")]
)
def test_the_model_fills_the_same_commands(act, command):
    state = looking_at_films(GERMAN)
    update = classify(state, scripted(Script(classifier=reading(act))))
    assert [each["command"] for each in update["commands"]] == [command]
    assert state["candidates"][1]["film_id"] in str(update["commands"])
    assert update["tokens"] == {"classifier": {"input": 100, "output": 10}}


@pytest.mark.parametrize(
    ("reply", "notices"),
    [
        (reading("reject", check="reject"), 0),
        (reading("dance"), 1),
        (reading("reject", films=["Titanic"]), 1),
        ("A pick.", 1),
    ],
    ids=["misreads the check", "no such act", "words that nobody wrote", "prose"],
)
def test_a_model_that_misreads_or_rambles_gives_way_to_the_keyless_reader(reply, notices):
    state = looking_at_films(GERMAN)
    update = classify(state, scripted(Script(classifier=reply)))
    assert update["commands"] == classify(state, Services())["commands"]
    assert len(update["notices"]) == notices
