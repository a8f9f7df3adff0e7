"""The chat model of each stage."""

import threading
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from moviefinder.errors import ConfigError
from moviefinder.infra.model_endpoints import STAGES, StageName, resolve
from moviefinder.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from moviefinder.llm.providers import Providers
    from moviefinder.llm.stage import Outage, Stage

_REMEMBERED = 64


class Models:
    """Cheap to make. With no model configured it imports nothing more."""

    def __init__(
        self,
        settings: Settings,
        chat_model: "BaseChatModel | Mapping[str, BaseChatModel] | None" = None,
    ) -> None:
        self._settings = settings.llm
        self._given = _by_stage(chat_model)
        self._providers: Providers | None = None
        self._outages: dict[object, Outage] = {}
        self._lock = threading.Lock()
        self._stage = lru_cache(_REMEMBERED)(self._open)

    def stage(self, name: StageName, model: str | None = None) -> "Stage | None":
        """None if the stage works without one. `model` stands in for the configured one."""
        with self._lock:
            return self._stage(name, model)

    def checks(self) -> dict[str, Callable[[], str]]:
        """For each stage, a trial that returns one line or raises."""
        from moviefinder.llm.checks import Checks

        checks = Checks(self._settings)
        return {f"{name} model": partial(checks.run, name, self.stage(name)) for name in STAGES}

    def close(self) -> None:
        if self._providers:
            self._providers.close()

    def _open(self, name: StageName, model: str | None) -> "Stage | None":
        llm, own = self._settings, getattr(self._settings, name)
        resolved = resolve(llm, own, model) if model or name not in self._given else None
        given = None if model else self._given.get(name)
        if not own.enabled or (resolved is None and given is None):
            return None
        from moviefinder.llm.providers import Providers
        from moviefinder.llm.stage import Outage, Stage

        if given is not None:
            outage = self._outages.setdefault(id(given), Outage())
            return Stage(name, _label(given), llm, lambda _: given, outage, takes_schemas=False)
        assert resolved
        endpoint, chosen = resolved
        own = own.model_copy(update={"deployment": None}) if model else own
        self._providers = self._providers or Providers(llm)
        if endpoint.is_ollama:
            room = min(llm.context_tokens, llm.ollama_context_tokens)
            llm = llm.model_copy(update={"context_tokens": room})
        build = partial(self._providers.chat_model, endpoint, chosen, own, name == "qa")
        label = f"{own.deployment or chosen} ({endpoint.provider})"
        outage = self._outages.setdefault(endpoint, Outage())
        return Stage(name, label, llm, build, outage, takes_schemas=True)


def _by_stage(
    chat_model: "BaseChatModel | Mapping[str, BaseChatModel] | None",
) -> "Mapping[str, BaseChatModel]":
    if chat_model is None:
        return {}
    names: tuple[str, ...] = STAGES
    given = chat_model if isinstance(chat_model, Mapping) else dict.fromkeys(names, chat_model)
    for name, model in given.items():
        if name not in STAGES:
            raise ConfigError(f"There is no stage {name!r}. The stages are: {', '.join(STAGES)}.")
        if not hasattr(model, "invoke"):
            raise ConfigError(
                "chat_model must be a LangChain chat model. To name a model, set llm.model."
            )
    return given


def _label(model: "BaseChatModel") -> str:
    name = getattr(model, "model_name", None) or getattr(model, "model", None)
    return f"{name if isinstance(name, str) else type(model).__name__} (from Python)"
