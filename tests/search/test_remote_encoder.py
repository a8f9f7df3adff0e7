import zlib

import numpy as np
import pytest
from fake_openai import refusal
from loopback import Response
from model_scripts import SHARK

from moviefinder import MovieFinder, Settings
from moviefinder.errors import ConfigError, ServiceError
from moviefinder.search.remote_encoder import RemoteEncoder

TEXTS = [f"film number {'i' * n}" for n in range(1, 8)]


def embed(request):
    """Bags of words, in reverse order, which `index` must put right."""
    rows = []
    for index, text in enumerate(request.json["input"]):
        places = [zlib.crc32(word.encode()) % 64 for word in text.split()]
        rows.append({"index": index, "embedding": np.bincount(places, minlength=64).tolist()})
    return {"object": "list", "model": "m", "data": rows[::-1]}


def settings_at(server, backend="openai", **encoder):
    llm = {"provider": "none", "api_key": "sk-test", "base_url": f"{server.url}/v1"}
    llm |= {"azure_endpoint": server.url, "azure_api_key": "azure-key"}
    return Settings(encoder={"backend": backend, "batch_size": 3, **encoder}, llm=llm)


@pytest.mark.parametrize(
    ("backend", "path"),
    [
        ("openai", "/v1/embeddings"),
        ("azure", "/openai/v1/embeddings"),
    ],
)
def test_texts_go_in_batches_and_come_back_in_order(serve, backend, path):
    server = serve(embed)
    encoder = RemoteEncoder(settings_at(server, backend))
    vectors = encoder.encode(TEXTS)
    assert [request.json["input"] for request in server.requests] == [
        TEXTS[:3],
        TEXTS[3:6],
        TEXTS[6:],
    ]
    assert {request.path for request in server.requests} == {path}
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)
    assert np.allclose(vectors[0], encoder.encode(TEXTS[:1])[0], atol=1e-3)


def test_a_broken_off_build_pays_for_nothing_twice(serve):
    server = serve(lambda request: embed(request) if len(server.requests) != 3 else refusal(401))
    with pytest.raises(ServiceError, match=r"HTTP 401. Check the API key"):
        RemoteEncoder(settings_at(server)).encode(TEXTS)
    assert len(RemoteEncoder(settings_at(server)).encode(TEXTS)) == 7
    assert [request.json["input"] for request in server.requests[3:]] == [TEXTS[6:]]
    RemoteEncoder(settings_at(server, model="another")).encode(TEXTS)
    assert len(server.requests) == 7


def test_a_build_waits_out_a_rate_limit(serve):
    busy = Response({}, 429, {"retry-after-ms": 1})
    server = serve(lambda request: embed(request) if len(server.requests) > 2 else busy)
    assert len(RemoteEncoder(settings_at(server)).encode(TEXTS[:2])) == 2


@pytest.mark.parametrize(
    "reply",
    [refusal(429), refusal(500), {"data": []}, {"data": [{"index": 0}]}, Response(b"<html>"), None],
)
def test_a_query_fails_once_and_then_at_once(serve, home, reply):
    server = serve(lambda _: reply or server.closing.wait())
    encoder = RemoteEncoder(settings_at(server, timeout=30 if reply else 0.2))
    for _ in range(2):
        with pytest.raises(ServiceError, match="embeddings service"):
            encoder.encode(["a private query"])
    assert len(server.requests) <= 1
    assert not home.exists()


def test_openai_needs_its_key():
    with pytest.raises(ConfigError, match="OPENAI_API_KEY"):
        RemoteEncoder(Settings(encoder={"backend": "openai"}))


def test_an_index_is_built_and_searched_and_outlives_the_service(serve):
    server = serve(embed)
    with MovieFinder(settings_at(server, batch_size=200)) as finder:
        assert finder.search(SHARK)[0]["title"] == "Jaws"
        assert server.requests[-1].json["input"] == [SHARK]
        server.handler = lambda _: refusal(500)
        found = finder.search(SHARK)
    assert found[0]["title"] == "Jaws"
    assert "keywords alone" in found.notices[0]


@pytest.mark.parametrize(("own_key", "sent"), [(None, "Bearer none"), ("own", "Bearer own")])
def test_the_chat_key_does_not_go_to_another_address(serve, own_key, sent):
    other = serve(lambda request: refusal(401))
    settings = settings_at(serve(embed), base_url=other.url, api_key=own_key)
    with pytest.raises(ServiceError, match=r"encoder\.api_key"):
        RemoteEncoder(settings).encode(["a film"])
    assert other.requests[0].headers["authorization"] == sent
