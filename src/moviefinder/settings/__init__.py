"""All settings, checked and frozen."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from moviefinder.errors import ConfigError
from moviefinder.settings import sections
from moviefinder.settings.advanced import AdvancedSettings
from moviefinder.settings.layers import merge_layers


class Settings(BaseSettings):
    """The defaults under the user's files, the environment and the arguments given here.

    >>> Settings(conversation={"max_cycles": 3}).conversation.max_cycles
    3
    """

    model_config = SettingsConfigDict(extra="forbid", frozen=True)

    home: Path
    """The folder that holds all data."""
    config: Path | None
    """A further YAML file of settings."""
    catalog: sections.CatalogSettings
    encoder: sections.EncoderSettings
    qdrant: sections.QdrantSettings
    documentdb: sections.DocumentDbSettings
    search: sections.SearchSettings
    conversation: sections.ConversationSettings
    storage: sections.StorageSettings
    cache: sections.CacheSettings
    tmdb: sections.TmdbSettings
    wikimedia: sections.WikimediaSettings
    llm: sections.LlmSettings
    retrieval: sections.RetrievalSettings
    tracing: sections.TracingSettings
    titles: sections.TitleSettings
    imports: sections.ImportSettings
    recommend: sections.RecommendSettings
    server: sections.ServerSettings
    advanced: AdvancedSettings

    def __init__(self, **overrides: Any) -> None:
        self._fill(merge_layers(overrides))

    @classmethod
    def exactly(cls, tree: dict[str, Any]) -> Self:
        """From a whole tree of values, with no file or variable read."""
        settings = cls.__new__(cls)
        settings._fill(tree)
        return settings

    def _fill(self, tree: dict[str, Any]) -> None:
        try:
            super().__init__(**tree)
        except ValidationError as error:
            # The cause is dropped because it quotes the values, keys among them.
            raise ConfigError(" ".join(map(_explain, error.errors()))) from None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The stock sources pass over misspelt names, which `merge_layers` keeps to be refused.
        return (init_settings,)


def _explain(error: ErrorDetails) -> str:
    path = [str(part) for part in error["loc"]]
    name = ".".join(path)
    if error["type"] != "extra_forbidden":
        return f"Bad value for {name}: {error['msg'].removeprefix('Value error, ')}."
    section: Any = Settings
    for part in path[:-1]:
        section = section.model_fields[part].annotation
    known = list(section.model_fields) if issubclass(section, BaseModel) else []
    if close := get_close_matches(path[-1].lower(), known, 1):
        return f"Unknown setting {name}. Did you mean {'.'.join([*path[:-1], *close])}?"
    return f"Unknown setting {name}. The choices are: {', '.join(known)}."
