"""Whole conversations on real small models. `scripts/local-model` sets them up in TEST_MODELS."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from loopback import free_port
from model_scripts import SHARK

from moviefinder import MovieFinder, Settings
from moviefinder.infra.model_endpoints import STAGES
from moviefinder.llm import shapes
from moviefinder.llm.failures import ModelFailure
from moviefinder.llm.models import Models
from moviefinder.llm.openvino import tool_calls_in

SCRIPT = Path(__file__).parents[2] / "scripts" / "local-model"
SMALL = {"context_tokens": 2000, "rerank_depth": 6, "max_proposals": 2, "max_agent_steps": 3}
PATIENT = {stage: {"timeout": 900, "max_tokens": 150, "temperature": 0} for stage in STAGES}


def prepared(name):
    folder = os.environ.get("TEST_MODELS")
    if not folder or not (path := Path(folder, name)).exists():
        pytest.skip(f"needs {name} in TEST_MODELS; see scripts/local-model")
    return path


@pytest.fixture
def on_openvino():
    return {"provider": "openvino", "model": str(prepared("openvino"))}


@pytest.fixture
def on_llama_cpp():
    prepared("model.gguf")
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with running([SCRIPT, "serve"], os.environ | {"PORT": str(port)}, f"{url}/health"):
        yield {"base_url": f"{url}/v1", "model": "smollm2"}


@pytest.fixture
def on_ollama(tmp_path):
    program, url = prepared("ollama/bin/ollama"), f"http://127.0.0.1:{free_port()}"
    own = os.environ | {"OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1", "HOME": str(tmp_path)}
    with running([program, "serve"], own, url):
        create = [program, "create", "smollm2", "-f", prepared("Modelfile")]
        subprocess.run(create, env=own, check=True)
        yield {"base_url": f"{url}/v1", "model": "smollm2", "reasoning_effort": "none"}
    shutil.rmtree(tmp_path / ".ollama")


@contextmanager
def running(command, variables, url):
    with subprocess.Popen(command, env=variables) as server:
        try:
            while not is_up(url):
                assert server.poll() is None
                time.sleep(0.5)
            yield
        finally:
            server.terminate()


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.mark.parametrize("provider", ["on_openvino", "on_llama_cpp", "on_ollama"])
def test_a_weak_model_does_not_spoil_a_conversation(request, settings, provider):
    with MovieFinder(Settings(llm=request.getfixturevalue(provider) | SMALL | PATIENT)) as finder:
        chat = finder.conversation()
        found = chat.send(SHARK)
        assert found.candidates[0]["title"] == "Jaws"
        assert set(found.tokens) == {"classifier", "planner", "recall", "reranker", "synthesiser"}
        answered = chat.send("the first one, who directed it?")
    assert answered.confirmed["title"] == "Jaws"
    assert "Spielberg" in answered.text
    assert "Source:" in answered.text
    assert answered.tokens["qa"]["output"]


def test_openvino_keeps_to_a_schema_streams_and_stops_at_its_timeout(on_openvino):
    hasty = {"qa": {"timeout": 0.01}}
    models = Models(Settings(llm=on_openvino | PATIENT | {"retry_after": 0} | hasty))
    shape = shapes.record(animal=shapes.choice(["shark", "dog"]))
    assert models.stage("planner").json("Which animal?", {}, shape)["animal"] in ("shark", "dog")
    with pytest.raises(ModelFailure, match="did not answer"):
        models.stage("qa").text("Write a long story.", {})
    assert len(set(models.stage("synthesiser").stream("Greet Ada.", {}))) > 1
    models.close()


def test_loading_openvino_does_not_load_its_telemetry(on_openvino):
    program = f"""
import sys
from moviefinder.llm.openvino import Pipeline
Pipeline({on_openvino["model"]!r}, "CPU")
print([name for name in sys.modules if name.startswith("openvino_telemetry")])
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"


def test_tool_calls_are_read_from_a_local_models_text():
    good = '<tool_call>{"name": "read_plot", "arguments": {"part": "story"}}</tool_call>'
    [call] = tool_calls_in(f'<tool_call>[{{"name": 3}}]</tool_call> Hm. {good}')
    assert (call["name"], call["args"]) == ("read_plot", {"part": "story"})
