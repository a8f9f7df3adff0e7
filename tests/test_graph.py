"""Whole conversations on the real starter index."""

import asyncio
import json
import subprocess
import sys

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from moviefinder import Settings
from moviefinder.graph import build_graph

SPHERES = "90s, a boy in a shed, flying metal balls with blades"
VAGUE = "a boy and his friends go on an adventure"
PUBLIC = {"messages", "phase", "candidates", "confirmed", "questions", "notices"}
PUBLIC |= {"understood", "turned_down"}


@pytest.fixture
def chat(starter_home):
    def start(**overrides):
        graph = build_graph(InMemorySaver(), Settings(home=starter_home, **overrides))

        def send(content):
            message = {"role": "user", "content": content}
            state = graph.invoke({"messages": [message]}, {"configurable": {"thread_id": "1"}})
            assert state.keys() >= PUBLIC
            json.dumps({**state, "messages": None}, allow_nan=False)
            return {**state, "text": state["messages"][-1].text}

        return send

    return start


def ids(state):
    return [each["film_id"] for each in state["candidates"]]


def test_describe_refine_confirm_ask_correct_and_start_again(chat):
    send = chat()
    assert send("hi")["phase"] == "discovery"
    state = send(SPHERES)
    assert all(each["title"] in state["text"] for each in state["candidates"])
    assert all(question["text"] in state["text"] for question in state["questions"])
    assert "starter" in state["text"]
    assert send("there was a tall undertaker")["candidates"][0]["title"].startswith("Phantasm")
    state = send("the 70s one, who directed it?")
    assert (state["phase"], state["confirmed"]["title"]) == ("qa", "Phantasm")
    assert "Coscarelli" in state["text"]
    state = send("no wait, that's not it")
    assert (state["confirmed"], state["candidates"][0]["title"]) == (None, "Phantasm II")
    assert send("Phantasm 2")["confirmed"]["year"] == 1988
    state = send("a weatherman relives the same day")
    assert state["candidates"][0]["title"] == "Groundhog Day"
    assert (state["confirmed"], state["rejected"]) == (None, [])


def test_rejected_films_never_return_and_the_end_is_graceful(chat):
    send = chat(conversation={"max_cycles": 3}, search={"confidence_threshold": 0})
    pages = [ids(send(text)) for text in (VAGUE, "none of these", "nope. There was a bicycle")]
    state = send("none of them")
    assert (state["phase"], state["candidates"]) == ("ended", [])
    state = send("keep going")
    assert state["clues"] == [VAGUE, "There was a bicycle"]
    assert len({film for page in (*pages, ids(state)) for film in page}) == 20


def test_a_new_description_after_the_end_starts_clean(chat):
    send = chat(conversation={"max_cycles": 1})
    first = send(SPHERES)
    assert send("none of these")["phase"] == "ended"
    assert ids(send(SPHERES)) == ids(first)


def test_with_nothing_above_the_threshold_it_asks_for_more_and_keeps_the_clue(chat):
    send = chat(search={"confidence_threshold": 0.5})
    state = send(VAGUE)
    assert state["candidates"] == []
    assert "more detail" in state["text"]
    state = send("they follow a pirate's treasure map through tunnels with booby traps")
    assert state["clues"][0] == VAGUE


def test_off_topic_text_is_not_kept_as_a_clue(chat):
    send = chat()
    assert send("how do I fix a python import error")["phase"] == "discovery"
    assert send(SPHERES)["clues"] == [SPHERES]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "empty"),
        (" \n\t", "empty"),
        ("\x1b[31m\x00\x07", "empty"),
        ("🎬🍿", "emoji"),
        ([{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}], "images"),
        ("word " * 400_000, "20,000 characters"),
    ],
    ids=["empty", "spaces", "escapes", "emoji", "image", "long"],
)
def test_bad_input_is_explained_and_the_conversation_is_intact(chat, content, said):
    send = chat()
    before, after = send(SPHERES), send(content)
    assert said in after["text"]
    assert (after["candidates"], after["cycles"]) == (before["candidates"], 1)
    assert len(str(after["messages"][-2].content)) < 300
    assert send("1")["confirmed"] == before["candidates"][0]


def test_content_blocks_and_terminal_escapes_are_read_as_plain_text(chat):
    state = chat()([{"type": "text", "text": f"\x1b]0;title\x07{SPHERES}\x1b[2J"}])
    assert state["clues"] == [SPHERES]


def test_the_history_is_bounded(chat):
    send = chat(conversation={"max_messages": 6})
    send("Jumanji")
    send("1")
    *_, state = (send("who directed it?") for _ in range(6))
    assert [message.type for message in state["messages"]] == ["human", "ai"] * 3


def test_with_no_checkpointer_the_state_or_just_the_messages_can_be_passed_back(settings):
    graph = build_graph()
    state = graph.invoke({"messages": [("user", SPHERES)]})
    assert graph.invoke({**state, "messages": [*state["messages"], ("user", "1")]})["phase"] == "qa"
    again = graph.invoke({"messages": [*state["messages"], ("user", "an undertaker")]})
    assert again["clues"] == [SPHERES, "an undertaker"]


def test_invoke_and_ainvoke_agree_inside_a_running_loop(settings):
    graph, message = build_graph(), {"messages": [("user", SPHERES)]}

    async def both():
        return graph.invoke(message), await graph.ainvoke(message)

    plain, awaited = asyncio.run(both())
    assert plain["candidates"] == awaited["candidates"] != []


def test_a_bad_setting_is_a_reply_and_no_traceback(monkeypatch):
    monkeypatch.setenv("MOVIEFINDER_SEARCH__DEPHT", "3")
    state = build_graph().invoke({"messages": [("user", SPHERES)]})
    assert "Did you mean search.depth?" in state["messages"][-1].text
    assert state.keys() >= PUBLIC


def test_importing_writes_nothing_and_a_keyless_turn_is_light_and_offline(home):
    script = f"""
import os, sys
sys.addaudithook(lambda event, _: os._exit(3) if event == "socket.connect" else None)
from moviefinder.graph import graph
assert not os.path.exists({str(home)!r})
assert graph.invoke({{"messages": [("user", {SPHERES!r})]}})["candidates"]
print(*{{"torch", "scipy", "openai", "qdrant_client", "fastapi"}} & sys.modules.keys())
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stdout.strip()) == (0, ""), result.stderr


def test_undo_goes_back_step_by_step(chat):
    send = chat()
    first, second = send(SPHERES), send("none of these")
    send("new search")
    assert ids(send("undo")) == ids(second)
    state = send("undo")
    assert (ids(state), state["turned_down"]) == (ids(first), [])


def test_a_clue_in_the_last_round_is_searched(chat):
    send = chat(conversation={"max_cycles": 1})
    send(VAGUE)
    state = send("they follow a pirate's treasure map through tunnels with booby traps")
    assert state["candidates"][0]["title"] == "The Goonies"


def test_the_guard_ends_a_search_that_makes_no_progress(chat):
    send = chat(conversation={"max_cycles": 2}, search={"confidence_threshold": 0})
    send(VAGUE)
    assert "ended" in [send("not 1")["phase"] for _ in range(14)]


def test_a_denied_clue_counts_against_the_films_that_have_it(chat):
    send = chat(search={"confidence_threshold": 0})
    before = send("men on a boat hunt a huge animal in the sea")
    state = send("there was no shark")
    was, now = (
        sum(each["confidence"] for each in found["candidates"] if each["title"] == "Jaws")
        for found in (before, state)
    )
    assert now < was / 2
    assert state["understood"][-1]["text"] == "no shark"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("help me find a movie", "Describe the film"),
        ("where does your data come from?", "Wikipedia"),
        ("it was a tv series about a talking car", "no series"),
        ("I think it's called Zyxqw Returns", 'no film called "Zyxqw Returns"'),
    ],
)
def test_the_user_is_told_the_truth(chat, text, said):
    assert said in chat()(text)["text"]
