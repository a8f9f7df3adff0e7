"""The facade that the command line, the server and users' programs share."""

import re
import threading
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from moviefinder.answers.details import film_details
from moviefinder.context import Context
from moviefinder.conversations.store import ConversationStore, Summary
from moviefinder.errors import InputError, NotFoundError, StorageError
from moviefinder.indexing.doctor import Check, check_cache, check_encoder, check_index, run_checks
from moviefinder.indexing.full_build import SetupReport, set_up
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.infra.tracing import Tracing
from moviefinder.language.text import checked_text, shorten
from moviefinder.llm.usage import Usage
from moviefinder.search.candidates import Candidates, best_films, explained
from moviefinder.search.engine import Query
from moviefinder.search.generations import current_folder, drop_index
from moviefinder.search.guesses import Guess, checked_guesses, search_with
from moviefinder.search.store import Filters
from moviefinder.services import ChatModels, Services, Tool
from moviefinder.settings import Settings

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

    from moviefinder.conversations.conversation import Conversation, Reply, Runner
    from moviefinder.indexing.own_films import OwnFilms
    from moviefinder.recommend.for_user import Recommendations
    from moviefinder.tastes.history import History
    from moviefinder.titles.compare import Comparer

MAX_LIMIT = 1000


class MovieFinder:
    """Cheap to make and safe to share between threads. It opens what it needs at first use.

    `chat_model` is a LangChain chat model for all stages, or a mapping from stage to model.
    `tools` are further tools for the Q&A agent.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        chat_model: "ChatModels | None" = None,
        tools: Sequence[Tool] = (),
    ) -> None:
        self.settings = settings or Settings()
        self._services = Services(self.settings, chat_model, tools)
        self._tracing = Tracing(self.settings.tracing)
        self._store = ConversationStore(self.settings)
        self._runner: Runner | None = None
        self._lock = threading.Lock()

    def search(
        self,
        text: str,
        limit: int = 10,
        *,
        threshold: float | None = None,
        year_from: int | None = None,
        year_to: int | None = None,
        genre: str | None = None,
        language: str | None = None,
        spoilers: bool = False,
        guesses: Sequence[Mapping[str, Any] | Guess] | None = None,
    ) -> Candidates:
        """The likeliest films, with no language model and no outside call for facts.

        `guesses` are your own model's, each with a `title` and perhaps a `year` and a `chance`.
        """
        threshold = self.settings.search.confidence_threshold if threshold is None else threshold
        if not 1 <= limit <= MAX_LIMIT:
            raise InputError(f"The limit must be from 1 to {MAX_LIMIT:,}.")
        if not 0 <= threshold <= 1:
            raise InputError("The threshold is a probability, from 0 to 1.")
        text = checked_text(text, self.settings.search.max_chars)
        filters = Filters.checked(year_from, year_to, genre, language)
        engine, named = self._services.engine, self._services.misspelt_title(text, Usage())
        query = Query(text, filters=filters, named=named)
        if guessed := checked_guesses(guesses):
            ranking = search_with(engine, self._services.matcher, query, guessed, limit)
        else:
            ranking = engine.search(query, limit)
        films = best_films(engine, ranking, limit, threshold)
        found = explained(engine, ranking, films, spoilers or self.settings.conversation.spoilers)
        found.notices = [*ranking.notices, *self._services.starter_notices()]
        return found

    def ask(self, text: str, *, user: str = "local") -> "Reply":
        """One turn, which is not stored."""
        from moviefinder.conversations.conversation import Reply
        from moviefinder.graph import compile_graph

        message: Any = {"messages": [("user", text)]}
        graph: Any = compile_graph(self._services)
        config = {"callbacks": self._tracing.callbacks()}
        return Reply.of(graph.invoke(message, config, context=Context(user=user)))

    def conversation(
        self, id: str | None = None, *, user: str = "local", create: bool = True
    ) -> "Conversation":
        """Resume the conversation with this id, or start one. Without `create` it must exist."""
        from moviefinder.conversations.conversation import Conversation, Runner

        name = uuid.uuid4().hex[:12] if id is None else id
        if not re.fullmatch(r"[\w.:@-]{1,100}", name):
            problem = InputError if create else NotFoundError
            raise problem("A conversation's id is 1 to 100 letters, digits, dots or dashes.")
        if create:
            self._store.create(name, user)
        self._store.head(name, user)
        with self._lock:
            self._runner = self._runner or Runner(self._services, self._store, self._tracing)
            return Conversation(self._runner, name, user)

    def conversations(self, *, user: str = "local") -> list[Summary]:
        """The user's conversations, the latest first."""
        return self._store.summaries(user)

    def film(self, film_id: str, *, spoilers: bool = False) -> dict[str, Any]:
        """A film's facts, live where a service is configured, and its plot."""
        if not (film := self._services.find_film(film_id)):
            raise NotFoundError(f"No film has the id {shorten(film_id, 60)!r}.")
        return film_details(
            film, self._services.metadata, spoilers, self.settings.advanced.passages
        )

    @cached_property
    def retrieval_tool(self) -> "BaseTool":
        """A LangChain tool that searches all plots' passages."""
        from moviefinder.answers.retrieval_tool import retrieval_tool

        return retrieval_tool(lambda: self._services.retriever, self.settings)

    def recommendations(self, user: str = "local") -> "Recommendations":
        """What to watch next, and the tastes that it rests on."""
        from moviefinder.recommend.for_user import Recommendations

        return Recommendations(self._services, user)

    def match(self, *titles: str) -> list[dict[str, Any]]:
        """For each title as someone wrote it, the catalogue's film or None."""
        return [found.to_json() for found in self._services.matcher.match_many(titles)]

    @property
    def compare(self) -> "Comparer":
        from moviefinder.titles.compare import Comparer

        return Comparer(self._services.matcher)

    def history(self, user: str = "local") -> "History":
        from moviefinder.tastes.history import History

        services, has_index = self._services, partial(current_folder, self.settings)
        return History(services.tastes, lambda: services.matcher, self.settings, user, has_index)

    @property
    def own_films(self) -> "OwnFilms":
        from moviefinder.indexing.own_films import OwnFilms

        return OwnFilms(self.settings, self._match_waiting_rows)

    def setup(
        self,
        *,
        starter: bool = False,
        mirror: str | None = None,
        only: str | PathLike[str] | None = None,
        progress: Progress = SILENT,
    ) -> SetupReport:
        """Download the sources and build the full index, or build the starter's alone.

        With `only`, a file of your own films, the index holds your films and no others.
        """
        if only is not None:
            if starter or mirror:
                raise InputError("An index of only your own films takes no starter and no mirror.")
            return self.own_films.index_alone(Path(only), progress)
        report = set_up(self.settings, starter, mirror, progress)
        self._match_waiting_rows()
        return report

    def refresh(self, since: int | None = None, progress: Progress = SILENT) -> dict[str, Any]:
        """Pull new and changed films from Wikidata and Wikipedia."""
        from moviefinder.indexing.refresh.run import refresh

        report = refresh(self.settings, since, progress)
        self._match_waiting_rows()
        return report

    def _match_waiting_rows(self) -> None:
        """The catalogue has grown. It stays so even if the tastes cannot be reached just now."""
        with suppress(StorageError):
            for user in self._services.tastes.waiting():
                self.history(user).match_pending()

    def catalog_status(self) -> dict[str, Any]:
        """The number of `films`, and whether they are the `starter`, built now if need be."""
        manifest = self._services.engine.index.manifest
        return {"films": manifest.films, "starter": manifest.is_starter}

    def doctor(self) -> list[Check]:
        """Try each configured part."""
        services = self._services
        return run_checks(
            {
                "index": lambda: check_index(services.engine),
                "encoder": lambda: check_encoder(self.settings, lambda: services.engine),
                "conversations": self._store.check,
                "tastes": lambda: services.tastes.check(),
                "own films": lambda: self.own_films.check(),
                "cache": lambda: check_cache(services.cache, self.settings),
                **services.models.checks(),
                "metadata": lambda: services.metadata.check(),
                "tracing": self._tracing.check,
            }
        )

    def drop(self) -> bool:
        """Delete the index, and none of the user's own data. False if there was none."""
        self.close()
        return drop_index(self.settings)

    def close(self) -> None:
        with self._lock:
            runner, self._runner = self._runner, None
        if runner:
            runner.close()
        self._store.close()
        self._tracing.close()
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
