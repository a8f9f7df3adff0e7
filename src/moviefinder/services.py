"""What the nodes work with. Each part is built once, at first use."""

import copy
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar, cast

from moviefinder.catalog.film import Film
from moviefinder.context import Context
from moviefinder.errors import CatalogError
from moviefinder.indexing.editions import advice_once
from moviefinder.indexing.full_build import open_index
from moviefinder.infra.cache import Cache, open_cache
from moviefinder.infra.model_endpoints import StageName
from moviefinder.llm.models import Models
from moviefinder.llm.usage import Usage
from moviefinder.metadata.service import Metadata
from moviefinder.recommend.recommender import Recommender
from moviefinder.recommend.wishes import Sense
from moviefinder.search.candidates import Candidate
from moviefinder.search.encoders import open_encoder
from moviefinder.search.engine import Engine
from moviefinder.search.generations import current_folder
from moviefinder.search.retrieval import Retriever
from moviefinder.settings import Settings
from moviefinder.tastes.store import LOCAL_USER, Tastes
from moviefinder.titles.matcher import TitleMatcher
from moviefinder.understanding.tagger import senses_in

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool

    from moviefinder.llm.stage import Stage

ChatModels: TypeAlias = "BaseChatModel | Mapping[str, BaseChatModel]"
Tool: TypeAlias = "BaseTool | Callable[..., object]"
Part = TypeVar("Part")
_LONGEST_TITLE_WORDS = 8


class Services:
    """Safe to share between threads. What depends on the index follows it when it is rebuilt."""

    def __init__(
        self,
        settings: Settings | None = None,
        chat_model: "ChatModels | None" = None,
        tools: Sequence[Tool] = (),
        parts: Mapping[str, Any] | None = None,
    ) -> None:
        """`parts`, by the names of the properties, stand in for those that would be built."""
        self._given_parts = parts or {}
        self._chat_model, self.tools = chat_model, _as_tools(tools)
        self._parts: dict[str, tuple[object, Any]] = {}
        self._locks: dict[str, threading.Lock] = {}
        self._closing = ExitStack()
        self._given = settings
        self._context = Context.model_construct()

    def within(self, context: Context) -> Self:
        """The same parts, with one run's choices."""
        services = copy.copy(self)
        services._context = context
        return services

    @property
    def settings(self) -> Settings:
        return self._given or self._once("settings", Settings)

    @property
    def user(self) -> str:
        return self._context.user or LOCAL_USER

    @property
    def max_cycles(self) -> int:
        return self._context.max_cycles or self.settings.conversation.max_cycles

    @property
    def confidence_threshold(self) -> float:
        chosen = self._context.confidence_threshold
        return self.settings.search.confidence_threshold if chosen is None else chosen

    @property
    def engine(self) -> Engine:
        """Hold on to it for as long as you use its rows: the next may be of another index."""
        if given := self._given_parts.get("engine"):
            return cast(Engine, given)
        settings = self.settings
        folder, known = current_folder(settings), self._parts.get("engine")
        if known and known[1].index.folder == folder:
            engine: Engine = known[1]
            return engine
        encoder = self._once("encoder", lambda: open_encoder(settings))
        # The index it replaces closes once the last search on it lets go.
        return self._once(
            "engine", lambda: Engine(open_index(settings), settings, encoder), folder or object()
        )

    @property
    def retriever(self) -> Retriever:
        return Retriever(self.engine, self.settings)

    @property
    def cache(self) -> Cache:
        return self._owned("cache", lambda: open_cache(self.settings.cache))

    @property
    def metadata(self) -> Metadata:
        return self._owned("metadata", lambda: Metadata(self.settings, self.cache))

    @property
    def models(self) -> Models:
        return self._owned("models", lambda: Models(self.settings, self._chat_model))

    def stage(self, name: StageName, usage: Usage) -> "Stage | None":
        """This run's model for a stage, if there is one. Its calls are charged to `usage`."""
        chosen = getattr(self._context, f"{name}_model")
        stage = self.models.stage(name, chosen)
        if chosen and not stage:
            problem = f"{name}_model was not used: that stage is off, or no provider is set up."
            usage.fall_back(name, problem)
            stage = self.models.stage(name)
        return stage and stage.charging(usage)

    @property
    def tastes(self) -> Tastes:
        return self._owned("tastes", lambda: Tastes(self.settings))

    @property
    def matcher(self) -> TitleMatcher:
        return self.judged_matcher(Usage())

    def judged_matcher(self, usage: Usage) -> TitleMatcher:
        engine = self.engine

        def build() -> TitleMatcher:
            catalog, titles = engine.index.catalog, engine.index.titles
            return TitleMatcher(catalog, titles, self.settings, self.cache, None, engine.encode)

        matcher = self._once("matcher", build, engine)
        if not (stage := self.stage("matcher", usage)):
            return matcher
        from moviefinder.llm.title_judge import TitleJudge

        return matcher.judged_by(TitleJudge(stage))

    @property
    def recommender(self) -> Recommender:
        engine = self.engine

        def build() -> Recommender:
            return Recommender(engine, self.tastes, self.metadata, self.cache, self.settings)

        return self._once("recommender", build, engine)

    def film_of(self, candidate: Candidate) -> Film:
        """Its record, or what the candidate says of a film that has left the catalogue."""
        film_id = candidate["film_id"]
        return self.find_film(film_id) or Film(film_id, candidate["title"], candidate["year"])

    def find_film(self, film_id: str) -> Film | None:
        return self.engine.index.catalog.get(film_id) or self.metadata.film(film_id)

    def film(self, film_id: str) -> Film:
        if film := self.find_film(film_id):
            return film
        raise CatalogError(
            "That film is no longer in the catalogue. Run `moviefinder setup`, or search again."
        )

    def senses_in(self, text: str) -> Sequence[Sense]:
        return senses_in(text, self.settings.advanced.reading)

    def starter_notices(self) -> list[str]:
        manifest = self.engine.index.manifest
        notice = (
            f"This is the starter catalogue of {manifest.films:,} films, with model-written "
            "synopses. Run `moviefinder setup` to search about 100,000."
        )
        return [notice] if manifest.is_starter else advice_once(self.engine.index, self.settings)

    def misspelt_title(self, text: str, usage: Usage) -> list[str]:
        """The film that a short text with an odd word in it names: a typo, a link, a file name."""
        vocabulary = self.engine.index.ranker.weights.vocabulary
        is_odd = any(term >= len(vocabulary) for term in vocabulary.terms(text[:300]))
        if len(text.split()) > _LONGEST_TITLE_WORDS or len(text) > 300 or not is_odd:
            return []
        film = self.judged_matcher(usage).match(text).film
        return [film.film_id] if film else []

    def close(self) -> None:
        """Let go of files, connections and threads. Later use opens them again."""
        if known := self._parts.get("engine"):
            self._closing.callback(known[1].index.close)
        self._parts.clear()
        self._closing.close()

    def _once(self, name: str, build: Callable[[], Part], version: object = None) -> Part:
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._parts or self._parts[name][0] != version:
                self._parts[name] = (version, build())
            part: Part = self._parts[name][1]
            return part

    def _owned(self, name: str, build: Callable[[], Part]) -> Part:
        def build_and_own() -> Part:
            part: Any = build()
            self._closing.callback(part.close)
            return part  # type: ignore[no-any-return]

        return self._given_parts.get(name) or self._once(name, build_and_own)


def _as_tools(given: Sequence[Tool]) -> "list[BaseTool]":
    if not given:
        return []
    from langchain_core.tools import BaseTool, StructuredTool

    return [t if isinstance(t, BaseTool) else StructuredTool.from_function(t) for t in given]
