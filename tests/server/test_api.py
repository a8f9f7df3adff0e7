import json
import threading

import pytest
from fake_openai import Script
from model_scripts import comparing
from served import SHARK, VAGUE, build_tiny, synthesiser_at
from tiny_sources import LIGHTHOUSE, write_mirror
from waiting import eventually

from moviefinder import MovieFinder
from moviefinder.server import replies


def kinds(api):
    return {entry["title"]: entry["kinds"] for entry in api.json("GET", "preferences")}


def test_a_conversation_from_start_to_deletion(api):
    conversation = api.start()
    first = api.say(conversation, SHARK)
    assert first["candidates"][0]["title"] == "Jaws"
    assert api.say(conversation, "1")["confirmed"]["title"] == "Jaws"
    assert "Spielberg" in api.say(conversation, "who directed it?")["text"]
    transcript = api.json("GET", f"conversations/{conversation}")
    assert transcript["turns"][0] == {"message": SHARK, "reply": first}
    assert replies.Transcript.model_validate(transcript).model_dump() == transcript
    newer = api.start()
    assert [each["id"] for each in api.json("GET", "conversations")] == [newer, conversation]
    [summary] = api.json("GET", "conversations?limit=1&offset=1")
    assert (summary["title"], summary["turns"]) == (SHARK, 3)
    assert api.delete(f"conversations/{conversation}").status_code == 204
    assert api.tell(conversation, "hello").status_code == 404


def test_an_action_is_done_and_its_text_only_shown(api):
    conversation = api.start()
    path = f"conversations/{conversation}/messages"

    def act(**action):
        return api.json("POST", path, {"text": "a button", "action": action})

    first = api.say(conversation, VAGUE)
    film, question = first["candidates"][0], first["questions"][0]
    reply = act(reject=[film["film_id"]], answers={question["id"]: question["options"][0]})
    assert reply["turned_down"] == [{key: film[key] for key in ("film_id", "title", "year")}]
    clue, answer = reply["understood"]
    reply = act(restore=[film["film_id"]], forget=[answer["id"]])
    assert (reply["understood"], reply["turned_down"]) == ([clue], [])
    assert act(confirm=film["film_id"])["confirmed"]["title"] == film["title"]
    assert api.post(path, json={"text": "a button", "action": {"pick": 1}}).status_code == 422
    assert api.messages(conversation) == [VAGUE, *["a button"] * 3]


def test_the_schemas_have_plain_names(api):
    names = api.json("GET", "/openapi.json")["components"]["schemas"]
    assert {"Action", "Named", "TurnedDown", "Understood"} <= set(names)
    assert all(name.isalpha() for name in names)


def test_events_give_the_stages_the_text_and_the_same_reply(start, serve):
    api = start(llm=synthesiser_at(serve(Script(synthesiser=comparing).handler)))
    *progress, (name, reply) = api.events(api.start(), SHARK)
    assert (name, reply) == ("reply", api.say(api.start(), SHARK))
    stages = [data["stage"] for name, data in progress if name == "stage"]
    assert stages == ["classify", "refine", "plan", "search", "enrich", "present"]
    written = "".join(data["text"] for name, data in progress if name == "text")
    assert "I recommend Jaws" in written
    assert reply["text"].startswith(written)


def test_a_turn_is_stored_though_its_client_has_left(start, serve):
    gone = threading.Event()
    model = serve(Script(synthesiser=lambda call: gone.wait(30) and comparing(call)).handler)
    api = start(llm=synthesiser_at(model))
    conversation = api.start()
    events = api.events(conversation, SHARK)
    assert next(events) == ("stage", {"stage": "classify"})
    events.close()
    gone.set()
    assert eventually(lambda: api.messages(conversation)) == [SHARK]


def test_a_failure_in_mid_stream_is_an_error_event(start, serve):
    deleted = threading.Event()
    model = serve(Script(synthesiser=lambda call: deleted.wait(30) and comparing(call)).handler)
    api = start(llm=synthesiser_at(model))
    conversation = api.start()
    events = api.events(conversation, SHARK)
    next(events)
    api.delete(f"conversations/{conversation}")
    deleted.set()
    *_, (name, problem) = events
    assert (name, problem["error"]) == ("error", "conflict")


def test_search_films_and_passages_are_the_facades(api, settings):
    response = api.get("search", params={"q": VAGUE, "limit": 3, "year_to": 1999})
    with MovieFinder(settings) as finder:
        found = finder.search(VAGUE, 3, year_to=1999)
        assert response.json() == found != []
        assert json.loads(response.headers["notices"]) == found.notices != []
        film_id = found[0]["film_id"]
        assert api.json("GET", f"films/{film_id}") == finder.film(film_id)
        assert api.json("GET", f"films/{film_id}?spoilers=true")["ending"]
        query = {"query": SHARK, "top_k": 2}
        assert api.json("POST", "retrieve", query) == finder.retrieval_tool.invoke(query)


def test_comparisons_count_their_matches(api):
    order = api.json(
        "POST",
        "compare/order",
        {
            "expected_items": [{"name": "Jaws", "quantity": 2}, {"name": "Jurassic Park"}],
            "detected_items": [{"name": "jaws", "quantity": 1}, {"name": "Jurasic Park"}],
        },
    )
    assert (order["status"], len(order["quantity_mismatches"])) == ("mismatch", 1)
    stock = api.json("POST", "compare/inventory", {"items": ["Jaws", "Jurasic Park", "Qzx"]})
    assert stock["summary"] == {"total": 3, "matched": 2, "unmatched": 1}
    pair = api.json("POST", "compare/semantic", {"text1": "Jurassic Park", "text2": "Jurasic Park"})
    assert pair["match"]
    counts = [(each["exact_matches"], each["semantic_matches"]) for each in (order, stock, pair)]
    assert counts == [(1, 1), (1, 1), (0, 1)]
    assert all(each["processing_time_ms"] > 0 for each in (order, stock, pair))


def test_preferences_move_recommendations_and_can_be_taken_back(api):
    [best, *_] = api.json("GET", "recommendations?like=Alien")
    marked = api.json("POST", "preferences", {"film": best["film_id"], "preference": "seen"})
    assert (marked["film"]["title"], marked["changed"]) == (best["title"], True)
    assert best not in api.json("GET", "recommendations?like=Alien")
    assert len(api.json("GET", "recommendations?trending=true&limit=5")) == 5
    comedies = api.json("GET", "recommendations?wishes=a comedy")
    assert comedies and all("comedy" in film["facts"]["genres"] for film in comedies)
    api.json("POST", "preferences", {"film": best["film_id"], "preference": "seen", "remove": True})
    assert kinds(api) == {}
    assert best["title"] in api.json("POST", "preferences/undo")["undone"]
    assert kinds(api) == {best["title"]: ["seen"]}
    api.delete("preferences")
    assert kinds(api) == {}


def test_a_history_is_uploaded_as_the_body(api):
    report = api.json("POST", "history?name=list.txt&kind=liked", content=b"Jaws\nQzx Wvk\n")
    assert (report["file"], report["matched"], len(report["unmatched"])) == ("list.txt", 1, 1)
    assert kinds(api)["Jaws"] == ["seen", "liked"]


@pytest.mark.parametrize("has_mirror", [True, False])
def test_a_build_runs_beside_the_server(start, tmp_path, monkeypatch, has_mirror):
    monkeypatch.setattr("moviefinder.server.build._build", build_tiny)
    mirror = write_mirror(tmp_path / "mirror") if has_mirror else str(tmp_path / "absent")
    api = start(catalog={"source_url": mirror})
    assert api.post("build").status_code == 202
    assert api.post("build").status_code == 409
    assert api.say(api.start(), SHARK)["candidates"]
    eventually(lambda: api.json("GET", "status")["build"]["state"] != "running", 120)
    status = api.json("GET", "status")
    assert status["starter"] != has_mirror
    if has_mirror:
        assert (status["build"]["state"], status["build"]["stage"]) == ("done", "Optimising")
        assert api.json("GET", f"search?q={LIGHTHOUSE}")[0]["title"] == "The Walrus Keeper"
    else:
        assert status["build"]["state"] == "failed"
        assert "absent" in status["build"]["problem"]


def test_probes_and_metrics(api, home):
    api.say(api.start(), SHARK)
    api.json("POST", "compare/inventory", {"items": ["Jurasic Park"]})
    assert api.json("GET", "/ready") == {"status": "ready"}
    metrics = api.get("/metrics").text
    for series in (
        'node_seconds_count{node="search"}',
        'title_matches_total{type="semantic"}',
        'request_seconds_count{operation="send_message",status="200"}',
        *("cache_lookups", "upstream_errors", "tokens", "degraded"),
    ):
        assert f"moviefinder_{series}" in metrics
    (home / "index" / "CURRENT").write_text("damaged")
    assert api.json("GET", "/health") == {"status": "ok"}
    unready, down = api.get("/ready"), api.post("retrieve", json={"query": SHARK})
    assert (unready.status_code, down.status_code) == (503, 503)
    assert "moviefinder setup" in unready.json()["message"]
    assert down.json()["error"] == "Vector database unavailable"


def test_a_long_search_goes_by_post_with_guesses(api):
    body = {"q": f"{VAGUE} {'лодка ' * 1500}", "guesses": [{"title": "Jaws", "chance": 0.9}]}
    assert api.json("POST", "search", body)[0]["title"] == "Jaws"
