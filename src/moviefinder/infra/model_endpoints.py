"""Which model, at which provider, the settings give a stage."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import SecretStr

from moviefinder.settings.sections import LlmSettings, Provider, StageSettings

StageName = Literal["classifier", "planner", "recall", "reranker", "synthesiser", "qa", "matcher"]
STAGES: tuple[StageName, ...] = get_args(StageName)
OPENAI_URL = "https://api.openai.com/v1"
_OPENAI_MODEL = re.compile(r"gpt-\d|o\d")


@dataclass(frozen=True)
class Endpoint:
    """Stages with equal endpoints share a client, and know from each other that it is down."""

    provider: Provider
    address: str | None
    """A base URL, or for OpenVINO the model's folder."""
    key: SecretStr | None = None

    @property
    def is_ollama(self) -> bool:
        """By its port. It thinks by default, and cuts long prompts in silence."""
        return self.provider == "compatible" and ":11434" in (self.address or "")


def resolve(
    llm: LlmSettings, stage: StageSettings, chosen: str | None = None
) -> tuple[Endpoint, str] | None:
    """The stage's endpoint and model; None if it works without one.

    A model `chosen` for one run is asked for at the stage's usual endpoint.
    """
    usual = provider = _usual_provider(llm, llm.model or stage.model)
    if stage.provider and stage.provider != "auto":
        provider = stage.provider
    elif llm.provider == "auto" and stage.base_url:
        provider = _dialect(stage.model, stage.api_key)
    elif llm.provider == "auto" and stage.api_key and usual == "none":
        provider = "openai"
    if not stage.enabled or provider == "none":
        return None
    model = llm.model if llm.model and provider == usual and not stage.base_url else stage.model
    model = chosen or model
    if provider == "openvino":
        return Endpoint(provider, model), model
    if provider == "azure":
        address, key = llm.azure_endpoint, llm.azure_api_key
    elif provider == "openai":
        address, key = (llm.base_url if usual != "compatible" else None) or OPENAI_URL, llm.api_key
    else:
        address, key = llm.base_url, llm.api_key
    if stage.base_url not in (None, address):  # The usual key is not for another server's eyes.
        address, key = stage.base_url, None
    return Endpoint(provider, address, stage.api_key or key), model


def _usual_provider(llm: LlmSettings, model: str) -> Provider:
    if llm.provider != "auto":
        return llm.provider
    if llm.azure_endpoint:
        return "azure"
    if llm.base_url:
        return _dialect(model, llm.api_key)
    return "openai" if llm.api_key else "none"


def _dialect(model: str, key: SecretStr | None) -> Provider:
    """A gateway to OpenAI's models needs OpenAI's parameters, which local servers ignore."""
    return "openai" if key and _OPENAI_MODEL.match(model) else "compatible"
