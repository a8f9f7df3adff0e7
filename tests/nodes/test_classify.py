from functools import partial

import pytest
from fake_openai import Script
from langchain_core.messages import AIMessage, HumanMessage
from model_scripts import SHARK, describing, film_named, outcome, scripted

from moviefinder.nodes.classify import classify as node
from moviefinder.search.candidates import candidate_of
from moviefinder.services import Services
from moviefinder.state import completed

pytestmark = pytest.mark.usefixtures("settings")
CONTROLS = ["pick", "clue", "reject"]
classify = partial(outcome, node)
GERMAN = "genau, der zweite Streifen"


def looking_at_films(services, text, **more):
    shown = [
        candidate_of(film_named(services, title), 0.2) for title in ("Jaws", "Alien", "Titanic")
    ]
    messages = [HumanMessage(text, id="newest")]
    return describing(SHARK, phase="refinement", candidates=shown, messages=messages, **more)


def test_a_turn_starts_clean_but_for_the_plan():
    services, plan = Services(), {"translations": {"un perro": "a dog"}}
    state = looking_at_films(
        services, "the second one", notices=["old"], tokens={"qa": {}}, plan=plan
    )
    update = classify(state, services)
    assert (update["intent"]["kind"], update["intent"]["pick"]) == ("pick", 1)
    assert (update["notices"].value, update["tokens"].value, "plan" in update) == ([], {}, False)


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


def test_the_model_is_not_asked_where_a_rule_applies():
    script = Script(classifier="")
    services = scripted(script)
    assert (
        classify(looking_at_films(services, "none of these"), services)["intent"]["kind"]
        == "reject"
    )
    assert not script.calls


@pytest.mark.parametrize(
    ("kind", "films", "expected"),
    [
        ("pick", [2], {"kind": "pick", "pick": 1}),
        ("ask", [2], {"kind": "ask", "pick": 1, "question": GERMAN}),
        ("reject", [1, 3], {"kind": "reject", "rejected": [0, 2], "clue": ""}),
        ("reject", [], {"kind": "reject", "rejected": [0, 1, 2]}),
        ("pick", [9], {"kind": "clue", "clue": GERMAN}),
    ],
)
def test_the_model_reads_what_no_rule_could(kind, films, expected):
    script = Script(classifier={"kinds": [*CONTROLS, kind], "films": films, "describes": False})
    services = scripted(script)
    update = classify(looking_at_films(services, GERMAN), services)
    assert update["intent"].items() >= expected.items()
    assert update["tokens"] == {"classifier": {"input": 100, "output": 10}}


@pytest.mark.parametrize(
    ("reply", "notices"),
    [
        ({"kinds": ["pick"] * 4, "films": [1]}, 0),
        ({"kinds": [*CONTROLS, "dance"]}, 1),
        ("A pick.", 1),
    ],
)
def test_a_model_that_misreads_the_controls_or_rambles_overrules_nothing(reply, notices):
    services = scripted(Script(classifier=reply))
    update = classify(looking_at_films(services, GERMAN), services)
    assert (update["intent"]["kind"], len(update["notices"])) == ("clue", notices)
