import pytest
from fake_openai import Script, Use, refusal
from fake_tmdb import FakeTmdb, movie
from langchain_core.messages import AIMessage, HumanMessage
from model_scripts import asking, film_named, outcome, scripted, settings_for

from moviefinder.nodes.answer import answer
from moviefinder.search.passages import plot_sentences
from moviefinder.services import Services

pytestmark = pytest.mark.usefixtures("settings")
DIRECTOR = "Steven Spielberg directed it."
TOPICS = {"directed": "director", "watch": "stream", "about": "summary", "end?": "ending"}


def reply_to(question, services, **more):
    topic = next((topic for word, topic in TOPICS.items() if word in question), "plot")
    update = outcome(answer, asking(services, question, topic, **more), services)
    return update["said"], update


def using(tool, args, then):
    return lambda call: then if call.results else Use(tool, args)


def test_without_a_model_the_facts_answer():
    text, update = reply_to("who directed it?", Services())
    assert text.startswith("Jaws was directed by Steven Spielberg.")
    assert (update["notices"], update["tokens"]) == ([], {})


@pytest.mark.parametrize("model", ["gpt-5.5", "gpt-6-sol", "qwen"])
def test_the_agent_calls_a_tool_and_cites_it(serve, model):
    script = Script(qa=using("film_facts", {}, DIRECTOR))
    llm = {"base_url": serve(script.handler).url, "api_key": "sk-test", "model": model}
    text, update = reply_to("who directed it?", Services(settings_for(script, llm)))
    assert text.startswith(f"{DIRECTOR}\n\nSource: the catalogue. See https://")
    assert "Steven Spielberg" in script.calls[1].results[0]
    assert update["notices"] == []
    assert update["tokens"] == {"qa": {"input": 200, "output": 20}}


def test_live_facts_come_with_their_attribution(serve):
    tmdb = FakeTmdb([movie(578, "Jaws", 1975)])
    script = Script(qa=using("film_facts", {}, "You can stream it on Streamly."))
    services = scripted(script, tmdb=tmdb.settings(serve(tmdb), timeout=30, deadline=30))
    text, _ = reply_to("where can I watch it?", services)
    services.close()
    assert text.startswith("You can stream it on Streamly.")
    assert "not endorsed" in text


def test_the_retrieval_tool_knows_this_film_alone():
    script = Script(
        qa=using(
            "retrieval_tool",
            {"query": "what does the shark attack, and which ship hits an iceberg?"},
            "There is a shark.",
        )
    )
    text, _ = reply_to("what animal is it?", scripted(script))
    assert "Jaws (1975)" in script.calls[1].results[0]
    assert "Titanic" not in script.calls[1].results[0]
    assert "model-written synopsis" in text


@pytest.mark.parametrize(
    ("question", "is_told"), [("what is it about?", False), ("how does it end?", True)]
)
def test_the_ending_reaches_the_model_only_when_asked_for(question, is_told):
    script = Script(qa=using("read_plot", {"part": "ending"}, "It is about a shark."))
    services = scripted(script)
    reply_to(question, services)
    last = plot_sentences(film_named(services, "Jaws"), services.settings.advanced.passages)[0][-1]
    assert any(last in call.text for call in script.calls) == is_told


def test_an_answer_from_memory_is_asked_again_with_the_facts():
    script = Script(qa=lambda call: DIRECTOR if "notes" in call.data else "It was George Lucas.")
    text, update = reply_to("who directed it?", scripted(script))
    assert text.startswith(DIRECTOR)
    assert "Steven Spielberg" in script.calls[1].text
    assert update["notices"] == []


@pytest.mark.parametrize(
    "reply",
    ["It was George Lucas.", "", '<tool_call>{"name": "x"}', "Steven Spielberg, at the age of 49."],
)
def test_an_answer_that_the_sources_do_not_bear_out_is_not_given(reply):
    text, update = reply_to("who directed it?", scripted(Script(qa=reply)))
    assert text.startswith("Jaws was directed by Steven Spielberg.")
    assert "not borne out" in update["notices"][0]


def test_the_model_does_not_cite_for_itself():
    text, _ = reply_to("who directed it?", scripted(Script(qa=f"{DIRECTOR} Source: my memory.")))
    assert text.startswith(f"{DIRECTOR}\n\nSource: the catalogue")


def test_it_admits_what_it_cannot_find():
    text, update = reply_to("did it win any Oscars?", scripted(Script(qa="NOT FOUND")))
    assert (text.startswith("My sources don't say"), update["notices"]) == (True, [])


@pytest.mark.parametrize(
    "use", [Use("film_facts", {}), Use("no_such_tool", {}), Use("retrieval_tool", {"top_k": 50})]
)
@pytest.mark.parametrize("steps", [1, 4])
def test_an_agent_that_never_stops_is_stopped(use, steps):
    script = Script(qa=lambda call: use if call.tools else DIRECTOR)
    text, _ = reply_to("who directed it?", scripted(script, {"max_agent_steps": steps}))
    assert (text.startswith(DIRECTOR), len(script.calls)) == (True, steps)


def test_a_server_without_tools_is_not_offered_them_twice(serve):
    script = Script(qa=lambda call: refusal(400) if call.tools else DIRECTOR)
    services = Services(settings_for(script, {"base_url": serve(script.handler).url}))
    assert all(reply_to("who directed it?", services)[0].startswith(DIRECTOR) for _ in range(2))
    assert len(script.calls) == 3


def test_earlier_questions_are_remembered_up_to_the_limit():
    script = Script(qa=using("film_facts", {}, DIRECTOR))
    earlier = [kind(f"message {n}") for n in range(9) for kind in (HumanMessage, AIMessage)]
    dangling = AIMessage("", tool_calls=[{"name": "film_facts", "args": {}, "id": "lost"}])
    reply_to(
        "and who directed it?",
        scripted(script, {"history_messages": 2}),
        earlier=[*earlier, dangling],
    )
    assert script.calls[0].data["earlier"] == [{"user": "message 8"}, {"you": "message 8"}]


def test_an_answer_that_only_names_the_film_is_replaced():
    script = Script(qa=using("film_facts", {}, '"Jaws (1975)"'))
    text, _ = reply_to("who directed it?", scripted(script))
    assert "Steven Spielberg" in text


def showtimes(title: str) -> str:
    """When the local cinema shows a film."""
    if title != "Jaws":
        raise RuntimeError("the key is hunter2")
    return "Friday at 20:15 in the Roxy"


@pytest.mark.parametrize("title", ["Jaws", "Orca"])
def test_a_users_own_tool_is_cited_and_its_errors_are_not_quoted(title):
    said = "It is on Friday at 20:15 in the Roxy."
    script = Script(qa=using("showtimes", {"title": title}, said))
    services = Services(settings_for(script), script.models(), [showtimes])
    text, _ = reply_to("when is it on?", services)
    assert (text == f"{said}\n\nSource: the tool showtimes.") == (title == "Jaws")
    assert not any("hunter2" in call.text for call in script.calls)
