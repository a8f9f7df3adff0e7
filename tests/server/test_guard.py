import socket
import subprocess

import pytest
from served import SHARK, TOKENS

from benchmarks.server_process import COMMAND, Client, environment
from moviefinder import MovieFinder, Settings
from moviefinder.errors import ConfigError
from moviefinder.server.app import create_app

JSON = {"Content-Type": "application/json"}


def refusal(response):
    assert set(response.json()) == {"error", "message"}
    assert response.json()["message"].endswith(".")
    return response.status_code, response.json()["error"]


def test_only_the_servers_own_names_and_page_are_served(start):
    api = start(server={"allowed_hosts": ["Films.example"]})
    for headers in (
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Host": "0.0.0.0"},
        {"Host": "[::1"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert refusal(api.post("conversations", headers=headers)) == (403, "forbidden"), headers
    assert api.json("GET", "conversations") == []
    assert api.get("/", headers={"Host": "other.example"}).status_code == 403
    for headers in (
        {"Origin": api.url, "Sec-Fetch-Site": "same-origin"},
        {"Host": "localhost:1", "Origin": "http://localhost:1"},
        {"Host": "[::1]:1"},
        {"Host": "films.example"},
        {"Origin": "https://films.example"},
    ):
        assert api.post("conversations", headers=headers).status_code == 201, headers
    assert api.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize(
    ("server", "problem"),
    [
        ({"host": "0.0.0.0"}, "needs tokens"),
        ({"host": ""}, "needs tokens"),
        ({"tokens": dict.fromkeys(["ann", "bob"], TOKENS["ann"])}, "same token"),
        ({"tokens": TOKENS, "admins": ["cy"]}, "names cy"),
    ],
)
def test_unsafe_settings_are_refused_before_anything_listens(server, problem):
    with pytest.raises(ConfigError, match=problem):
        create_app(MovieFinder(Settings(server=server)))


def test_a_port_in_use_gets_a_plain_error(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*COMMAND, "serve", "--port", str(taken.getsockname()[1])]
        ended = subprocess.run(
            command, env=environment(home), capture_output=True, text=True, timeout=120
        )
    assert ended.returncode == 1
    assert ended.stderr.startswith("Error: Cannot listen")


def test_a_token_names_a_user_who_sees_only_their_own(start, tmp_path):
    api = start(
        server={"tokens": TOKENS, "admins": ["ann"]}, catalog={"source_url": str(tmp_path / "none")}
    )
    for path in ("conversations", "search?q=shark", "status", "/metrics"):
        assert refusal(api.get(path)) == (401, "unauthorized")
    for wrong in (f"Bearer {TOKENS['ann']}x", TOKENS["ann"], b"Bearer \xe9"):
        assert api.get("status", headers={"Authorization": wrong}).status_code == 401
    for path in ("/", "/health", "/ready", "/openapi.json"):
        assert api.get(path, headers={"Host": "192.0.2.7"}).status_code == 200
    with Client(api.url, TOKENS["ann"]) as ann, Client(api.url, TOKENS["bob"]) as bob:
        conversation = ann.start()
        for text in (SHARK, "1", "I loved it"):
            ann.say(conversation, text)
        ann.json("POST", "preferences", {"film": "Alien", "preference": "seen"})
        assert bob.json("GET", "conversations") == bob.json("GET", "preferences") == []
        for method in ("GET", "DELETE"):
            assert bob.request(method, f"conversations/{conversation}").status_code == 404
        assert bob.tell(conversation, "hello").status_code == 404
        assert bob.json("POST", "preferences/undo") == {"undone": None}
        bob.delete("preferences")
        assert {film["title"] for film in ann.json("GET", "preferences")} == {"Jaws", "Alien"}
        assert len(ann.messages(conversation)) == 3
        assert refusal(bob.post("build")) == (403, "forbidden")
        assert ann.post("build").status_code == 202


def test_each_user_has_a_rate_and_loopback_is_spared(start):
    spared = start(server={"requests_per_minute": 2})
    assert all(spared.get("conversations").is_success for _ in range(5))
    limited = start(server={"requests_per_minute": 2, "limit_loopback": True})
    assert [limited.get("conversations").status_code for _ in range(3)] == [200, 200, 429]
    assert limited.get("/health").is_success
    shared = start(server={"requests_per_minute": 2, "tokens": TOKENS})
    with Client(shared.url, TOKENS["ann"]) as ann, Client(shared.url, TOKENS["bob"]) as bob:
        *_, last = (ann.get("conversations") for _ in range(3))
        assert (refusal(last), last.headers["retry-after"]) == ((429, "rate_limited"), "30")
        assert bob.get("conversations").is_success


def test_bodies_and_uploads_have_limits(start):
    api = start(server={"max_body_kb": 1, "max_upload_mb": 0.01})
    assert refusal(api.post("retrieve", json={"query": "a" * 1000})) == (413, "too_large")
    chunked = api.post("retrieve", content=iter([b" " * 600] * 2), headers=JSON)
    assert refusal(chunked) == (413, "too_large")
    assert api.post("history", content=b"Jaws\n" * 2000).is_success
    assert refusal(api.post("history", content=b"Jaws\n" * 2001)) == (413, "too_large")
    with socket.create_connection(("127.0.0.1", api.base_url.port), 30) as unsent:
        unsent.sendall(
            b"POST /api/v1/history HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"
        )
        assert unsent.recv(12) == b"HTTP/1.1 413"


def test_bad_requests_get_one_shape_and_store_nothing(api):
    conversation = api.start()
    path = f"conversations/{conversation}/messages"
    for response in (
        *(api.tell(conversation, text) for text in ("", " \0", "a" * 20001, 7, None)),
        *(api.post(path, content=body, headers=JSON) for body in (b"{", b"[]", b"")),
        api.post(path, content=b'{"text": "a shark"}', headers={"Content-Type": "text/plain"}),
        api.post(path, content=b'{"text": "\\ud800"}', headers=JSON),
        api.get("search?q=shark&limit=0"),
        api.get("search?q=shark&genre=nonsense"),
        api.get("recommendations?like=Jaws&trending=true"),
        api.post("history", content=b"%PDF-1.4"),
    ):
        assert refusal(response) == (422, "invalid"), response.request.content[:50]
    assert api.messages(conversation) == []
    for body in (b"\xff\xfe{", b"[" * 100_000):
        assert api.post(path, content=body, headers=JSON).json()["error"] == "invalid"
    for address in ("films/enwiki:0", "conversations/%00", "nothing", "/static/%2e%2e/app.py"):
        assert refusal(api.get(address)) == (404, "not_found")
    assert (
        refusal(api.post("conversations/none/messages?stream=true", json={"text": "a"}))[0] == 404
    )
    assert refusal(api.put("search")) == (405, "method_not_allowed")


def test_a_crash_is_logged_and_not_shown(api, monkeypatch, caplog):
    def crash(*_, **__):
        raise RuntimeError("secret detail")

    monkeypatch.setattr(MovieFinder, "film", crash)
    response = api.get("films/any")
    assert refusal(response) == (500, "internal")
    assert "secret detail" not in response.text
    assert "secret detail" in caplog.text


def test_the_policy_allows_only_the_posters_hosts(start):
    def images(api):
        policy = api.get("/").headers["content-security-policy"]
        assert "default-src 'none'; script-src 'self';" in policy
        return policy.partition("img-src ")[2].partition(";")[0].split()

    assert images(start()) == ["'self'", "https://upload.wikimedia.org"]
    tmdb = {"api_key": "key", "base_url": "http://127.0.0.1:1"}
    assert images(start(tmdb=tmdb))[2:] == ["https://image.tmdb.org"]
