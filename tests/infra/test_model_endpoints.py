import pytest

from moviefinder.errors import ConfigError
from moviefinder.infra.model_endpoints import OPENAI_URL, STAGES, resolve
from moviefinder.infra.openai_client import is_local
from moviefinder.llm.models import Models
from moviefinder.settings import Settings

LOCAL, OTHER, AZURE = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1", "http://127.0.0.1:3"
ON_LOCAL = {"base_url": LOCAL, "model": "qwen"}


@pytest.mark.parametrize(
    ("llm", "expected"),
    [
        ({}, None),
        ({"api_key": "k"}, ("openai", OPENAI_URL, "k", "big")),
        ({"api_key": "k", "provider": "none"}, None),
        ({"api_key": "k", "qa": {"enabled": False}}, None),
        ({"api_key": "k", "qa": {"provider": "none"}}, None),
        ({"qa": {"api_key": "own"}}, ("openai", OPENAI_URL, "own", "big")),
        (ON_LOCAL, ("compatible", LOCAL, None, "qwen")),
        ({**ON_LOCAL, "api_key": "k", "model": "gpt-5.5"}, ("openai", LOCAL, "k", "gpt-5.5")),
        (
            {**ON_LOCAL, "api_key": "k", "qa": {"provider": "openai"}},
            ("openai", OPENAI_URL, "k", "big"),
        ),
        (
            {"api_key": "k", "model": "m", "qa": {"base_url": OTHER}},
            ("compatible", OTHER, None, "big"),
        ),
        ({"api_key": "k", "azure_endpoint": AZURE}, ("azure", AZURE, None, "big")),
        ({"azure_endpoint": AZURE, "azure_api_key": "a"}, ("azure", AZURE, "a", "big")),
        ({"provider": "openvino", "model": "folder"}, ("openvino", "folder", None, "folder")),
    ],
)
def test_a_stage_gets_its_provider_address_key_and_model(llm, expected):
    llm = Settings(llm=llm | {"qa": {"model": "big", **llm.get("qa", {})}}).llm
    found = resolve(llm, llm.qa)
    if found:
        endpoint, model = found
        key = endpoint.key and endpoint.key.get_secret_value()
        found = (endpoint.provider, endpoint.address, key, model)
    assert found == expected


def test_the_openai_key_alone_turns_every_stage_on(monkeypatch):
    assert not any(map(Models(Settings()).stage, STAGES))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    assert all(map(Models(Settings()).stage, STAGES))


@pytest.mark.parametrize(
    ("chat_model", "message"),
    [({"plannr": object()}, "no stage 'plannr'"), ("gpt-5.5", "llm.model")],
)
def test_a_chat_model_that_is_none_is_refused(chat_model, message):
    with pytest.raises(ConfigError, match=message):
        Models(Settings(), chat_model)


def test_which_servers_are_local():
    hosts = ["localhost:11434", "[::1]:8080", "192.168.1.5", "ollama", "box.local"]
    assert all(is_local(f"http://{host}/v1") for host in hosts)
    assert not is_local(OPENAI_URL)
