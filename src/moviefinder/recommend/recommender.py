"""Recommendations for one generation of the index, cached."""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.errors import InputError, NotFoundError
from moviefinder.infra.cache import Cache
from moviefinder.infra.metrics import CACHE_LOOKUPS, DEGRADED
from moviefinder.metadata.facts import TMDB_ID
from moviefinder.metadata.service import Metadata
from moviefinder.recommend.fitting import Fitting
from moviefinder.recommend.profile import Profile
from moviefinder.recommend.request import MAX_LIMIT, Answer, Request
from moviefinder.recommend.selection import Selection
from moviefinder.recommend.sources import open_signals
from moviefinder.recommend.wish_reading import read_wishes
from moviefinder.recommend.wishes import Sense, Wishes
from moviefinder.search.analysis import stems
from moviefinder.search.engine import Engine
from moviefinder.settings import Settings
from moviefinder.tastes.store import Tastes

_REMEMBERED_IDS = 50_000


class Recommender:
    """Safe to share between threads."""

    def __init__(
        self, engine: Engine, tastes: Tastes, metadata: Metadata, cache: Cache, settings: Settings
    ) -> None:
        metadata.prefetch_trending()
        self._engine, self._tastes, self._metadata = engine, tastes, metadata
        self._cache, self._settings = cache, settings
        self._signals = open_signals(engine.index)
        self._fitting = Fitting(engine, self._signals)
        self._row_of = lru_cache(_REMEMBERED_IDS)(engine.index.catalog.row_of)
        # Processes that share a cache may be set up differently.
        tmdb = (metadata.has_tmdb, settings.tmdb.region, settings.tmdb.language)
        advanced = settings.advanced
        tuning = (advanced.selection, advanced.tones, advanced.variety, advanced.reasons)
        rules = (settings.recommend, *tuning)
        self._scope = repr((engine.index.folder, rules, settings.catalog.include_adult, tmdb))

    def read_wishes(
        self,
        text: str,
        earlier: Wishes | None = None,
        beside: Sequence[Film] = (),
        senses: Sequence[Sense] = (),
    ) -> Wishes:
        graph, tuning = self._signals.graph, self._settings.advanced.wishes
        return read_wishes(text, graph, tuning, earlier, beside, senses, self.is_name)

    def is_name(self, word: str) -> bool:
        """Whether plots hardly ever write it in lower case."""
        weights = self._engine.index.ranker.weights
        terms = [term for term in weights.vocabulary.terms(word) if term < len(weights.vocabulary)]
        most = self._settings.advanced.wishes.name_case
        return bool(stems(word)) and all(weights.lower_case[term] < most for term in terms)

    def films_of(self, person: str, roles: Sequence[int], limit: int) -> list[Film]:
        """The best known films that have this link, as one of the graph's kinds."""
        graph, index = self._signals.graph, self._engine.index
        linked = np.logical_or.reduce([graph.having(role, person) for role in roles])
        rows = np.flatnonzero(linked & index.showable)
        rows = rows[np.argsort(-self._signals.standing.fame[rows], kind="stable")]
        return [index.catalog.at(row) for row in rows[:limit]]

    def recommend(self, request: Request, user: str) -> Answer:
        if not 1 <= request["limit"] <= MAX_LIMIT:
            raise InputError(f"The limit must be from 1 to {MAX_LIMIT}.")
        # The version is read before the tastes, so a list is never newer-keyed than its content.
        version = self._tastes.version(user)
        if request["aim"] == "trending" or (request["aim"] == "for_me" and not version):
            self._metadata.prefetch_trending(wait=True)
        trending = self._metadata.trending() or []
        # Nothing is ever invalidated: a change of tastes or catalogue makes a new key.
        named = json.dumps([user, version, request, trending, self._scope], sort_keys=True)
        key = f"recommend:{hashlib.sha256(named.encode()).hexdigest()[:32]}"
        answer: Answer | None = self._cache.get(key)
        CACHE_LOOKUPS.labels("recommend", "miss" if answer is None else "hit").inc()
        if answer is None:
            marks = self._tastes.marks(user)
            outside = [mark[0] for mark in marks if mark[0].startswith(TMDB_ID)]
            request = {**request, "passed": [*request["passed"], *outside]}
            selection = Selection(
                self._engine, self._signals, self._fitting, self._metadata, request
            )
            seeds = [self._film(film_id) for film_id in request["like"]]
            want_to_see = self._settings.advanced.selection.want_to_see
            history = Profile.of_marks(marks, self._row_of, want_to_see)
            answer = selection.make(history, seeds, trending)
            if selection.is_whole:
                self._cache.set(key, answer, self._settings.recommend.cache_ttl)
        for source in answer["degraded"]:
            DEGRADED.labels(f"recommend_{source}").inc()
        return answer

    def _film(self, film_id: str) -> Film:
        if film := self._engine.index.catalog.get(film_id) or self._metadata.film(film_id):
            return film
        raise NotFoundError("That film is no longer in the catalogue. Name another.")
