"""The chat model of each stage."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from moviefinder.errors import ConfigError
from moviefinder.llm.endpoints import STAGES, Endpoint, StageName, resolve
from moviefinder.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from moviefinder.llm.providers import Providers
    from moviefinder.llm.stage import Stage
    from moviefinder.titles.judge import Judge


class Models:
    """Cheap to make. With no model configured it imports nothing more."""

    def __init__(
        self,
        settings: Settings,
        chat_model: "BaseChatModel | Mapping[str, BaseChatModel] | None" = None,
    ) -> None:
        llm = self._settings = settings.llm
        given = _by_stage(chat_model)
        self._stages: dict[StageName, Stage] = {}
        self._providers: Providers | None = None
        sources = {
            name: given[name] if name in given else resolve(llm, getattr(llm, name))
            for name in STAGES
            if getattr(llm, name).enabled
        }
        if chosen := {name: source for name, source in sources.items() if source is not None}:
            self._open(chosen)

    def stage(self, name: StageName) -> "Stage | None":
        return self._stages.get(name)

    def title_judge(self) -> "Judge | None":
        if not (stage := self.stage("matcher")):
            return None
        from moviefinder.llm.title_judge import TitleJudge

        return TitleJudge(stage)

    def checks(self) -> dict[str, Callable[[], str]]:
        """For each stage, a trial that returns one line or raises."""
        from moviefinder.llm.checks import Checks

        checks = Checks(self._settings)
        return {f"{name} model": partial(checks.run, name, self.stage(name)) for name in STAGES}

    def close(self) -> None:
        if self._providers:
            self._providers.close()

    def _open(self, sources: "Mapping[StageName, BaseChatModel | tuple[Endpoint, str]]") -> None:
        from moviefinder.llm.providers import Providers
        from moviefinder.llm.stage import Outage, Stage

        llm = self._settings
        self._providers = Providers(llm)
        outages: dict[object, Outage] = defaultdict(Outage)
        for name, source in sources.items():
            if isinstance(source, tuple):
                (endpoint, model), settings = source, getattr(llm, name)
                label = f"{settings.deployment or model} ({endpoint.provider})"
                build = partial(self._providers.chat_model, endpoint, model, settings)
                stage = Stage(name, label, llm, build, outages[endpoint], takes_schemas=True)
            else:
                build = partial(lambda model, _: model, source)
                outage = outages[id(source)]
                stage = Stage(name, _label(source), llm, build, outage, takes_schemas=False)
            self._stages[name] = stage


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
