"""Build the chat model for an endpoint. Imported only once a stage has one."""

import re
import threading
from typing import Any

from langchain_core.language_models import BaseChatModel

from moviefinder.errors import ConfigError
from moviefinder.infra.model_endpoints import OPENAI_URL, Endpoint
from moviefinder.settings.sections import LlmSettings, StageSettings

# On Chat Completions these models refuse tools while they reason, or are not served at all.
_RESPONSES_MODELS = re.compile(r"^gpt-(?:5\.[6-9]|[6-9])|-pro\b|codex")
_REASONING_MODELS = re.compile(r"gpt-[5-9]|o\d")
_QUIET_MODELS = re.compile(r"gpt-5\.[1-4](?!.*(?:-pro|codex))")
_EAGER_MODELS = re.compile(r"gpt-(?:5\.[5-9]|[6-9])(?!.*(?:-pro|-chat))")


class Providers:
    """Holds one client for each endpoint."""

    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._clients: dict[Endpoint, Any] = {}
        self._lock = threading.Lock()

    def chat_model(
        self, endpoint: Endpoint, model: str, stage: StageSettings, has_tools: bool, max_tokens: int
    ) -> BaseChatModel:
        with self._lock:
            if endpoint not in self._clients:
                self._clients[endpoint] = self._connect(endpoint)
            client = self._clients[endpoint]
        if endpoint.provider != "openvino":
            return self._remote(endpoint, client, model, stage, has_tools, max_tokens)
        from moviefinder.llm.openvino import ChatOpenVino

        return ChatOpenVino(
            pipeline=client,
            max_tokens=max_tokens,
            temperature=stage.temperature,
            timeout=stage.timeout,
        )

    def close(self) -> None:
        with self._lock:
            clients, self._clients = self._clients, {}
        for client in clients.values():
            client.close()

    def _connect(self, endpoint: Endpoint) -> Any:
        if endpoint.provider == "openvino":
            from moviefinder.llm.openvino import Pipeline

            return Pipeline(endpoint.address or "", self._settings.device)
        from moviefinder.infra.openai_client import Azure, openai_client

        if endpoint.provider == "azure":
            return Azure(endpoint.address, endpoint.key)
        if not endpoint.address:
            raise ConfigError("A compatible server needs its address. Set llm.base_url.")
        if endpoint.address == OPENAI_URL and not endpoint.key:
            raise ConfigError("OpenAI needs a key. Set OPENAI_API_KEY.")
        return openai_client(endpoint.address, endpoint.key)

    def _remote(
        self,
        endpoint: Endpoint,
        client: Any,
        model: str,
        stage: StageSettings,
        has_tools: bool,
        max_tokens: int,
    ) -> BaseChatModel:
        from langchain_openai import ChatOpenAI

        from moviefinder.infra.openai_client import AZURE_V1

        effort = stage.reasoning_effort or self._settings.reasoning_effort
        has_responses = endpoint.provider == "openai"
        if endpoint.provider != "compatible" and _REASONING_MODELS.match(model):
            if not effort and _EAGER_MODELS.match(model) and not has_tools:
                effort = "low"
            # Reasoning counts against the cap, and the larger models reason unless told not to.
            if effort != "none" and (effort or not _QUIET_MODELS.match(model)):
                max_tokens += self._settings.reasoning_tokens
        effort = effort or ("none" if endpoint.is_ollama else None)
        options: dict[str, Any] = {"max_tokens": max_tokens, "use_responses_api": False}
        if endpoint.provider == "azure":
            version = stage.api_version or self._settings.azure_api_version
            client, has_responses = client.client(version), version == AZURE_V1
        if endpoint.provider == "compatible":
            # Ollama knows the limit by its old name alone.
            options |= {"max_tokens": None, "extra_body": {"max_tokens": max_tokens}}
            if effort == "none":
                options["extra_body"]["chat_template_kwargs"] = {"enable_thinking": False}
        elif effort != "none" and (_RESPONSES_MODELS.search(model) or (effort and has_tools)):
            if has_responses:
                reasoning = ["reasoning.encrypted_content"]
                options |= {"use_responses_api": True, "store": False, "include": reasoning}
            elif has_tools:
                effort = "none"
        client = client.with_options(timeout=stage.timeout)
        return ChatOpenAI(
            model=(endpoint.provider == "azure" and stage.deployment) or model,
            temperature=stage.temperature,
            reasoning_effort=effort,
            stream_usage=True,
            require_finish_signal=True,
            root_client=client,
            client=client.chat.completions,
            # Nothing here calls it asynchronously, so LangChain need not build a second client.
            async_client=client.chat.completions,
            openai_proxy=None,
            **options,
        )
