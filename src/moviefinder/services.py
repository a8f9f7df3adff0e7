"""What the nodes work with. Each part is built once, at first use."""

import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar

from moviefinder.cache import Cache, open_cache
from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError
from moviefinder.metadata.service import Metadata
from moviefinder.search.encoders import open_encoder
from moviefinder.search.engine import Engine
from moviefinder.search.generations import current_folder
from moviefinder.search.retrieval import Retriever
from moviefinder.settings import Settings
from moviefinder.setup import open_index

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from moviefinder.library.tastes import Tastes
    from moviefinder.llm.models import Models
    from moviefinder.recommend.recommender import Recommender
    from moviefinder.titles.matcher import TitleMatcher

    ChatModels = BaseChatModel | Mapping[str, BaseChatModel]

Part = TypeVar("Part")
_LONGEST_TITLE_WORDS = 8


class Services:
    """Safe to share between threads. What depends on the index follows it when it is rebuilt."""

    def __init__(
        self, settings: Settings | None = None, chat_model: "ChatModels | None" = None
    ) -> None:
        self._chat_model = chat_model
        self._parts: dict[str, tuple[object, Any]] = {}
        self._locks: dict[str, threading.Lock] = {}
        self._closing = ExitStack()
        self._given = settings

    @property
    def settings(self) -> Settings:
        return self._given or self._once("settings", Settings)

    @property
    def engine(self) -> Engine:
        """Hold on to it for as long as you use its rows: the next may be of another index."""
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
    def models(self) -> "Models":
        from moviefinder.llm.models import Models

        return self._owned("models", lambda: Models(self.settings, self._chat_model))

    @property
    def tastes(self) -> "Tastes":
        from moviefinder.library.tastes import Tastes

        return self._owned("tastes", lambda: Tastes(self.settings))

    @property
    def matcher(self) -> "TitleMatcher":
        from moviefinder.titles.matcher import TitleMatcher

        engine = self.engine

        def build() -> TitleMatcher:
            index, judge = engine.index, self.models.title_judge()
            return TitleMatcher(
                index.catalog, index.titles, self.settings, self.cache, judge, engine.encode
            )

        return self._once("matcher", build, engine)

    @property
    def recommender(self) -> "Recommender":
        from moviefinder.recommend.recommender import Recommender

        engine = self.engine

        def build() -> Recommender:
            return Recommender(engine, self.tastes, self.metadata, self.cache, self.settings)

        return self._once("recommender", build, engine)

    def find_film(self, film_id: str) -> Film | None:
        return self.engine.index.catalog.get(film_id) or self.metadata.film(film_id)

    def film(self, film_id: str) -> Film:
        if film := self.find_film(film_id):
            return film
        raise CatalogError(
            "That film is no longer in the catalogue. Run `moviefinder setup`, or search again."
        )

    def starter_notices(self) -> list[str]:
        manifest = self.engine.index.manifest
        notice = (
            f"This is the starter catalogue of {manifest.films:,} films, with model-written "
            "synopses. Run `moviefinder setup` to search about 100,000."
        )
        return [notice] * manifest.is_starter

    def misspelt_title(self, text: str) -> list[str]:
        """The film that a short text with an odd word in it names: a typo, a link, a file name."""
        vocabulary = self.engine.index.ranker.weights.vocabulary
        is_odd = any(term >= len(vocabulary) for term in vocabulary.terms(text[:300]))
        if len(text.split()) > _LONGEST_TITLE_WORDS or len(text) > 300 or not is_odd:
            return []
        film = self.matcher.match(text).film
        return [film.film_id] if film else []

    def close(self) -> None:
        """Let go of files, connections and threads. Later use opens them again."""
        if known := self._parts.get("engine"):
            self._closing.callback(known[1].index.close)
        self._parts = {}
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

        return self._once(name, build_and_own)
