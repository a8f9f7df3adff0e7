"""The graph as a LangGraph developer uses it: its edges, its context, and inside another graph."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import get_type_hints

import pytest
from fake_openai import Script
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from model_scripts import PLAN, SHARK, VAGUE, settings_for

from moviefinder import MovieFinder, Settings
from moviefinder.graph import build_graph, compile_graph
from moviefinder.nodes.classify import classify
from moviefinder.nodes.prefer import prefer
from moviefinder.state import State
from moviefinder.testing import fake_services, fake_state
from moviefinder.understanding.memory import Memory

THREAD = {"configurable": {"thread_id": "1"}}


def saying(text):
    return {"messages": [("user", text)]}


def test_every_turn_ends_in_present_and_the_agent_is_a_subgraph():
    drawn = build_graph().get_graph(xray=True)
    assert {edge.source for edge in drawn.edges if edge.target == "__end__"} == {"present"}
    assert ("answer:tools", "answer:agent") in {(e.source, e.target) for e in drawn.edges}
    assert "Any" not in str(get_type_hints(State).values()).replace("AnyMessage", "")


def test_only_present_changes_what_is_on_show():
    graph = compile_graph(fake_services(), InMemorySaver())
    for text in (SHARK, "no", "1", "who directed it?", "more like this", "seen 1", "new search"):
        for step in graph.stream(saying(text), THREAD, stream_mode="updates"):
            [(node, update)] = step.items()
            assert node == "present" or not Memory.__annotations__.keys() & (update or {})


def test_a_turn_that_is_stopped_leaves_1_meaning_what_the_user_saw():
    graph = compile_graph(fake_services(search={"confidence_threshold": 0}), InMemorySaver())
    seen = graph.invoke(saying(VAGUE), THREAD)["candidates"]
    graph.invoke(saying("none of these"), THREAD, interrupt_after=["enrich"])
    assert graph.invoke(saying("1"), THREAD)["confirmed"] == seen[0]


def test_runs_at_once_each_keep_to_their_own_context(settings, serve):
    server = serve(Script(planner=PLAN).handler)
    graph = build_graph(settings=settings_for(Script(planner=PLAN), {"base_url": server.url}))

    def run(number):
        context = {"planner_model": f"model-{number}", "confidence_threshold": number % 2}
        return graph.invoke(saying(f"{VAGUE} {number}"), context=context)

    with ThreadPoolExecutor(6) as pool:
        states = list(pool.map(run, range(6)))
    assert [len(state["candidates"]) for state in states] == [5, 0] * 3
    assert all(state["tokens"] == {"planner": {"input": 100, "output": 10}} for state in states)
    for request in server.requests:
        assert f"{VAGUE} {request.json['model'][-1]}" in request.json["messages"][1]["content"]


def test_the_context_sets_the_rounds_and_the_user_and_names_a_model_that_it_cannot_use(finder):
    graph = build_graph(InMemorySaver())
    state = graph.invoke(saying(VAGUE), THREAD, context={"recall_model": "big"})
    assert "recall_model was not used" in state["messages"][-1].text
    assert (
        graph.invoke(saying("none of these"), THREAD, context={"max_cycles": 1})["phase"] == "ended"
    )
    graph.invoke(saying("I loved Alien"), THREAD, context={"user": "ann"})
    graph.invoke(saying("I loved Jaws"), THREAD)
    for user, title in (("ann", "Alien"), ("local", "Jaws")):
        assert [each["title"] for each in finder.recommendations(user).preferences()] == [title]
    with pytest.raises(ValueError, match="max_cycle"):
        graph.invoke(saying("hi"), THREAD, context={"max_cycle": 1})


def test_as_a_node_of_another_graph_it_remembers_across_turns(settings):
    @dataclass
    class Theirs:
        shop: str

    inner = build_graph(True, Settings(conversation={"max_messages": 4}))
    builder = StateGraph(MessagesState, Theirs).add_node("films", inner).add_edge(START, "films")
    outer = builder.compile(InMemorySaver())
    for text in (SHARK, "hello", "1", "thanks", "who directed it?"):
        messages = outer.invoke(saying(text), THREAD, context=Theirs("mine"))["messages"]
    assert "Spielberg" in messages[-1].text
    assert [each.type for each in messages] == ["human", "ai"] * 5


def test_a_replay_of_prefer_changes_nothing_more():
    services, state = fake_services(), fake_state()
    graph = compile_graph(services)
    for text in ("I loved Jaws", "I loved Alien"):
        state = graph.invoke({**state, **saying(text)})
    for text, kept in (("undo", ["Jaws"]), ("I loved Fargo", ["Fargo", "Jaws"])):
        read = fake_state(**{**state, **saying(text)})
        read |= classify(read, services)
        for _ in range(2):
            prefer(read, services)
            assert [each.title for each in services.tastes.list()] == kept


def test_the_fakes_write_nothing_and_read_no_setting_of_the_users(tmp_path):
    script = """
import os, sys
def refuse(event, arguments):
    is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    is_file = event == "sqlite3.connect" and arguments[0] != ":memory:"
    if is_write or is_file or event in ("socket.connect", "os.mkdir"):
        print(event, arguments, flush=True)
        os._exit(3)
from moviefinder.graph import compile_graph
from moviefinder.testing import fake_services, fake_state
sys.addaudithook(refuse)
graph = compile_graph(fake_services(facts={"Jaws": {"age_rating": "PG"}}))
state = fake_state()
for text in ("a shark attacks a beach town", "1", "what is its age rating?", "I loved Alien"):
    state = graph.invoke({**state, "messages": [("user", text)]})
    print(state["messages"][-1].text)
"""
    variables = os.environ | {"OPENAI_API_KEY": "sk-x", "MOVIEFINDER_SEARCH__DEPHT": "3"}
    done = subprocess.run([sys.executable, "-B", "-c", script], env=variables, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert b"Jaws is rated PG" in done.stdout


def test_an_index_of_only_the_users_own_films(tmp_path):
    path = tmp_path / "films.csv"
    path.write_text(
        "title,year,plot\nTusk Loaf,1984,A walrus opens a bakery on an iceberg.\n"
        "Salt Hours,2001,A lighthouse keeper dives for bells under the sea.\n"
    )
    with MovieFinder() as finder:
        assert finder.setup(only=path)["films"] == 2
        reply = finder.ask("a film where a walrus opens a bakery")
        assert (reply.candidates[0]["title"], reply.notices) == ("Tusk Loaf", [])
        assert len(finder.search(SHARK, threshold=0)) == 2
        finder.own_films.remove("Tusk Loaf")
        assert finder.catalog_status() == {"films": 1, "starter": False}
