"""Each provider's wire format and failures, against loopback servers."""

import threading
import time
from types import SimpleNamespace

import pytest
from fake_openai import Script, Use, completion, refusal, stream_of
from loopback import Response, free_port
from model_scripts import settings_for

from moviefinder.errors import MovieFinderError
from moviefinder.llm import shapes
from moviefinder.llm.failures import ModelFailure
from moviefinder.llm.models import Models
from moviefinder.llm.usage import Usage

KEY = "sk-a-secret-key"
SHAPE = shapes.record(title=shapes.text(20))
PROVIDERS = {
    "openai": lambda url: {"provider": "openai", "base_url": f"{url}/v1", "api_key": KEY},
    "azure": lambda url: {"azure_endpoint": url, "azure_api_key": KEY},
    "compatible": lambda url: {"base_url": f"{url}/v3", "model": "qwen", "api_key": KEY},
}
each_provider = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.fixture
def connect(serve):
    opened = []

    def open_one(provider, reply='{"title": "Jaws"}', /, **llm):
        server = serve(Script(other=reply).handler)
        opened.append(Models(settings_for(llm=PROVIDERS[provider](server.url) | llm)))
        return opened[-1], server

    yield open_one
    for models in opened:
        models.close()


def ask(models, stage="planner"):
    return models.stage(stage).json("Name a film.", {}, SHAPE)


def test_openai_gets_a_schema_a_budget_and_no_temperature(connect):
    models, server = connect("openai")
    usage = Usage()
    stage = models.stage("planner").charging(usage)
    assert stage.json("Name it.", {}, SHAPE) == {"title": "Jaws"}
    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.json["model"] == "gpt-5.4-mini"
    assert request.json["response_format"]["json_schema"]["schema"] == SHAPE
    assert request.json["max_completion_tokens"] == 600
    assert "temperature" not in request.json
    assert usage.tokens == {"planner": {"input": 100, "output": 10}}


@pytest.mark.parametrize("model", ["gpt-5.6-luna", "gpt-6-sol"])
def test_models_that_refuse_tools_on_chat_completions_use_responses(connect, model):
    models, server = connect("openai", model=model)
    assert ask(models) == {"title": "Jaws"}
    [request] = server.requests
    assert (request.path, request.json["store"]) == ("/v1/responses", False)
    assert request.json["text"]["format"]["schema"] == SHAPE


def test_a_compatible_server_gets_the_old_parameter_names(connect):
    own = {"temperature": 0.2, "reasoning_effort": "none"}
    models, server = connect("compatible", model="gpt-6-local", provider="compatible", planner=own)
    ask(models)
    [request] = server.requests
    assert request.path == "/v3/chat/completions"
    assert (request.json["max_tokens"], request.json["temperature"]) == (600, 0.2)
    assert request.json["chat_template_kwargs"] == {"enable_thinking": False}
    assert "max_completion_tokens" not in request.json


def test_azure_takes_a_deployment_and_a_version_for_each_stage(connect):
    models, server = connect(
        "azure",
        planner={"deployment": "small", "api_version": "2025-04-01-preview"},
        recall={"deployment": "large", "api_version": "2024-10-21"},
        reranker={"deployment": "new"},
    )
    for stage in ("planner", "recall", "reranker"):
        ask(models, stage)
    assert [(each.path, each.query.get("api-version")) for each in server.requests] == [
        ("/openai/deployments/small/chat/completions", "2025-04-01-preview"),
        ("/openai/deployments/large/chat/completions", "2024-10-21"),
        ("/openai/v1/chat/completions", None),
    ]
    assert server.requests[0].headers["api-key"] == KEY
    assert server.requests[2].json["model"] == "new"


@pytest.mark.parametrize("version", ["2024-10-21", "v1"])
def test_azure_without_a_key_signs_in_and_renews_its_token(connect, monkeypatch, version):
    from azure import identity
    from azure.core.credentials import AccessToken

    scopes = []

    def get_token(*wanted, **_):
        scopes.extend(wanted)
        life = 1 if len(scopes) == 1 else 3600
        return AccessToken(f"token-{len(scopes)}", int(time.time()) + life)

    monkeypatch.setattr(
        identity, "DefaultAzureCredential", lambda: SimpleNamespace(get_token=get_token)
    )
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    models, server = connect("azure", azure_api_key=None, azure_api_version=version)
    for stage in ("planner", "recall", "planner"):
        ask(models, stage)
    sent = [request.headers["authorization"] for request in server.requests]
    assert sent == ["Bearer token-1", "Bearer token-2", "Bearer token-2"]
    assert set(scopes) == {"https://cognitiveservices.azure.com/.default"}
    assert KEY not in str(server.requests)


def test_a_failed_sign_in_names_the_fix(connect, monkeypatch):
    from azure import identity

    def get_token(*_, **__):
        raise identity.CredentialUnavailableError("nobody is signed in")

    monkeypatch.setattr(
        identity, "DefaultAzureCredential", lambda: SimpleNamespace(get_token=get_token)
    )
    with pytest.raises(ModelFailure, match="az login"):
        ask(connect("azure", azure_api_key=None)[0])


@each_provider
@pytest.mark.parametrize(
    ("status", "message", "requests"),
    [(401, "key", 1), (429, "rate limit", 2), (500, "HTTP 500", 2)],
)
def test_a_provider_that_refuses_is_left_alone_by_every_stage(
    connect, provider, status, message, requests
):
    models, server = connect(provider, refusal(status, f"Bad key {KEY}"))
    for stage in ("planner", "recall", "planner"):
        with pytest.raises(ModelFailure, match=message) as caught:
            ask(models, stage)
        assert KEY not in str(caught.value)
    assert len(server.requests) == requests


@each_provider
def test_the_libraries_own_error_does_not_carry_the_key_into_traces(connect, provider):
    models, _ = connect(provider, refusal(401, f"Bad key {KEY}"))
    with pytest.raises(Exception, match=r"Bad key \[key\]"):
        models.stage("planner").model().invoke("hello")


@each_provider
def test_one_slow_stage_rests_alone_and_a_second_rests_the_provider(connect, provider):
    short = {"timeout": 0.2}
    models, server = connect(
        provider, lambda _: server.closing.wait() and "", planner=short, recall=short
    )
    for stage, blamed in (("planner",) * 2, ("planner",) * 2, ("recall",) * 2, ("qa", "recall")):
        with pytest.raises(ModelFailure, match=rf"0.2 s \(llm.{blamed}.timeout\)"):
            ask(models, stage)
    assert len(server.requests) <= 2


def test_a_model_that_reasons_gets_a_low_effort_and_room_for_it(connect):
    models, server = connect("openai")
    ask(models, "recall")
    sent = server.requests[0].json
    assert (sent["reasoning_effort"], sent["max_completion_tokens"]) == ("low", 27_000)
    assert sent["response_format"]["json_schema"]["strict"] is True


def test_a_reply_that_is_all_reasoning_names_the_cap(connect):
    spent = completion("")
    spent["choices"][0]["finish_reason"] = "length"
    models, _ = connect("openai", Response(spent))
    stage = models.stage("qa")
    with pytest.raises(ModelFailure, match=r"llm\.qa\.max_tokens"):
        stage.text("Answer.", {})


def test_a_filtered_prompt_costs_no_ability(connect):
    filtered = Response({"error": {"code": "content_filter", "message": "Filtered."}}, 400)
    models, server = connect("azure", filtered)
    with pytest.raises(ModelFailure, match="content filter"):
        ask(models)
    assert [request.path for request in server.requests] == ["/openai/v1/chat/completions"]
    assert models.stage("planner").abilities.takes_schemas


def test_ollama_is_told_not_to_think_and_gets_short_prompts():
    stage = Models(settings_for(llm={"base_url": "http://127.0.0.1:11434/v1"})).stage("qa")
    assert (stage.model().reasoning_effort, stage.llm.context_tokens) == ("none", 4000)


def test_a_dripping_reply_loses_its_connection_at_the_timeout(connect):
    dropped = threading.Event()

    def drip():
        try:
            while not server.closing.wait(0.02):
                yield b" "
        finally:
            dropped.set()

    models, server = connect("openai", lambda _: Response(drip()), planner={"timeout": 0.3})
    with pytest.raises(ModelFailure):
        ask(models)
    assert dropped.wait(30)


def test_a_provider_is_tried_again_after_its_rest(connect):
    replies = iter([refusal(401), '{"title": "Jaws"}'])
    models, _ = connect("openai", lambda _: next(replies), retry_after=0)
    with pytest.raises(ModelFailure):
        ask(models)
    assert ask(models) == {"title": "Jaws"}


def test_one_brief_refusal_is_not_noticed(connect):
    replies = iter([refusal(429), '{"title": "Jaws"}'])
    assert ask(connect("openai", lambda _: next(replies))[0]) == {"title": "Jaws"}


def test_one_provider_that_is_down_does_not_stop_another(connect):
    models, _ = connect("openai", recall={"base_url": f"http://127.0.0.1:{free_port()}/v1"})
    with pytest.raises(ModelFailure, match="cannot be reached"):
        ask(models, "recall")
    assert ask(models) == {"title": "Jaws"}


@each_provider
def test_a_stream_arrives_in_pieces_with_its_tokens(connect, provider):
    usage = Usage()
    stage = connect(provider, "It is Jaws.")[0].stage("synthesiser").charging(usage)
    assert list(dict.fromkeys(stage.stream("Say.", {}))) == ["It", "It is", "It is Jaws."]
    assert usage.tokens == {"synthesiser": {"input": 100, "output": 10}}


@each_provider
@pytest.mark.parametrize("promised", [{}, {"Content-Length": 9999}])
def test_a_cut_stream_is_a_failure(connect, provider, promised):
    cut = stream_of(["It", " is"], is_cut=True)
    cut.headers |= promised
    with pytest.raises(ModelFailure, match=r"broke off|cannot be reached"):
        list(connect(provider, cut)[0].stage("synthesiser").stream("Say.", {}))


def test_a_stream_that_never_ends_stops_at_the_timeout(connect):
    def trickle():
        while not server.closing.wait(0.02):
            yield " and"

    models, server = connect("openai", stream_of(trickle()), synthesiser={"timeout": 0.3})
    with pytest.raises(ModelFailure, match="did not answer"):
        list(models.stage("synthesiser").stream("Say.", {}))


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Response(completion(None)), "could not be used"),
        (Response(completion('{"title": "Ja', "length")), "ran out of tokens"),
        (Response(b"<html>A login page</html>"), "planner model failed"),
        (refusal(404), "not found"),
    ],
)
def test_one_stages_trouble_does_not_stop_the_others(connect, reply, message):
    replies = iter([reply, '{"title": "Jaws"}'])
    models, _ = connect("compatible", lambda _: next(replies))
    with pytest.raises(ModelFailure, match=message):
        ask(models)
    assert ask(models, "recall") == {"title": "Jaws"}


def test_a_server_that_refuses_schemas_is_asked_without_from_then_on(connect):
    def reply(_):
        return (
            refusal(400) if "response_format" in server.requests[-1].json else '{"title": "Jaws"}'
        )

    models, server = connect("compatible", reply)
    assert ask(models) == ask(models) == {"title": "Jaws"}
    assert len(server.requests) == 3


def test_a_local_server_is_reached_without_the_proxy(connect, serve, monkeypatch):
    proxy = serve(lambda _: refusal(502))
    for name in ("HTTP_PROXY", "ALL_PROXY", "OPENAI_PROXY", "http_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert ask(connect("compatible")[0]) == {"title": "Jaws"}
    assert not proxy.requests


@each_provider
def test_stages_share_one_client(connect, provider):
    models, _ = connect(provider)
    first, second = (models.stage(name).model().root_client._client for name in ("planner", "qa"))
    assert first is second


@pytest.mark.parametrize(
    ("llm", "fix"),
    [
        ({"provider": "openai"}, "OPENAI_API_KEY"),
        ({"provider": "azure"}, "AZURE_OPENAI_ENDPOINT"),
        ({"provider": "compatible"}, "llm.base_url"),
        ({"provider": "openvino"}, "folder of an exported"),
        ({"base_url": "http://127.0.0.1:1/v1", "api_key": "sk-“quoted”"}, "Paste it again"),
    ],
)
def test_an_incomplete_set_up_names_the_fix(llm, fix):
    with pytest.raises(MovieFinderError, match=fix):
        Models(settings_for(llm=llm)).checks()["planner model"]()


def test_doctor_says_what_each_model_can_do_and_tries_it_once(connect):
    def reply(call):
        return Use("look_up_film", {"title": "Jaws"}) if call.tools else '{"title": "Jaws"}'

    models, server = connect("compatible", reply, matcher={"enabled": False})
    lines = {name: check() for name, check in models.checks().items()}
    assert lines.pop("matcher model") == "off"
    assert set(lines.values()) == {
        "qwen (compatible): plain replies, structured output and tool calls"
    }
    assert (len(lines), len(server.requests)) == (6, 3)


def test_doctor_fails_only_the_stages_that_need_what_is_lacking(connect):
    checks = connect("compatible", "Hello there.")[0].checks()
    assert "lacks structured output and tool calls, so the look-ups" in checks["qa model"]()
    with pytest.raises(MovieFinderError, match=r"lacks structured output.*llm.planner"):
        checks["planner model"]()
