"""The real `langgraph dev`, which refuses blocking calls on its event loop."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client
from loopback import free_port

from moviefinder import MovieFinder

ROOT = Path(__file__).parents[1]
SPHERES = "90s, a boy in a shed, flying metal balls with blades"


@pytest.fixture
def client(tmp_path):
    pytest.importorskip("langgraph_api", reason="needs the studio extra")
    shutil.copy(ROOT / "langgraph.json", tmp_path)
    (tmp_path / "src").symlink_to(ROOT / "src")
    port, log = free_port(), tmp_path / "server.log"
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"}
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=tmp_path,
            env=os.environ | quiet,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        for _ in range(600):
            assert server.poll() is None, log.read_text()
            try:
                httpx.get(f"http://127.0.0.1:{port}/ok").raise_for_status()
                break
            except httpx.HTTPError:
                time.sleep(0.2)
        with get_sync_client(url=f"http://127.0.0.1:{port}") as opened:
            yield opened
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def test_a_conversation_from_an_empty_home_while_another_process_shares_the_index(client):
    thread = client.threads.create()["thread_id"]

    def message(text):
        return {"messages": [{"type": "human", "content": [{"type": "text", "text": text}]}]}

    state = client.runs.wait(thread, "moviefinder", input=message(SPHERES))
    assert "Phantasm" in state["messages"][-1]["content"]
    with MovieFinder() as finder:
        assert finder.search(SPHERES)[0]["film_id"] == state["candidates"][0]["film_id"]
        finder.setup(starter=True)
    assert client.runs.wait(thread, "moviefinder", input=message("an undertaker"))["candidates"]
    assert client.runs.wait(thread, "moviefinder", input=message("the 70s one"))["phase"] == "qa"
    asked = message("who directed it?")
    events = client.runs.stream(thread, "moviefinder", input=asked, stream_mode="messages-tuple")
    [said] = [e.data[0] for e in events if e.event == "messages" and e.data[0]["type"] == "ai"]
    assert "Coscarelli" in said["content"]
    assistant = client.assistants.search()[0]["assistant_id"]
    nodes = {node["id"] for node in client.assistants.get_graph(assistant, xray=True)["nodes"]}
    assert nodes >= {"answer:agent", "answer:tools"}
    assert list(client.assistants.get_subgraphs(assistant)) == ["answer"]
    form = {"confidence_threshold": 1, "qa_model": ""}
    state = client.runs.wait(None, "moviefinder", input=message(SPHERES), context=form)
    assert state["candidates"] == []
    schemas = client.assistants.get_schemas(assistant)
    assert "max_cycles" in schemas["context_schema"]["properties"]
    assert list(schemas["input_schema"]["properties"]) == ["messages"]
