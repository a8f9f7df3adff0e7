"""Rank the catalogue for a description."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from moviefinder.errors import ServiceError
from moviefinder.infra.metrics import DEGRADED
from moviefinder.search.documents import Floats, Ints
from moviefinder.search.encoders import Encoder
from moviefinder.search.gate import description_chance, is_foreign
from moviefinder.search.index import Index
from moviefinder.search.mentions import find_mentions, is_famous_title, titled
from moviefinder.search.passages import TextScorer
from moviefinder.search.points import query_vectors
from moviefinder.search.profiles import FAME
from moviefinder.search.questions import Answer, answer_shift, denial_shift
from moviefinder.search.reading import Reading, log_total, read, unit
from moviefinder.search.store import NO_FILTERS, DenseUnavailable, Filters
from moviefinder.settings import Settings

if TYPE_CHECKING:
    from moviefinder.search.cross_encoder import CrossEncoder

FOREIGN_NOTICE = (
    "That does not look like English, and the plots are in English. Describe the film in English, "
    "or set up a language model, which translates."
)


@dataclass(frozen=True)
class Query:
    text: str
    rejected: Sequence[str] = ()
    answers: Sequence[Answer] = ()
    filters: Filters = NO_FILTERS
    include: Sequence[str] = ()
    """Films to rank even if the search would not find them."""
    named: Sequence[str] = ()
    """Films that the user has named, besides any whose exact title is `text`."""
    denied: Sequence[str] = ()
    """What the film is said not to have."""


@dataclass(frozen=True)
class Ranking:
    rows: Ints
    """Best first."""
    confidences: Floats
    """What these leave of 1 is the chance that the film is none of them."""
    is_description: bool
    notices: tuple[str, ...]
    reading: Reading


class Engine:
    def __init__(self, index: Index, settings: Settings, encoder: Encoder | None = None) -> None:
        self.index, self.settings = index, settings
        self._ranker, self._encoder = index.ranker, encoder

    def search(self, query: Query, depth: int = 0) -> Ranking:
        """At least `depth` films, if the catalogue has them; the best are the same at any depth."""
        ranker, titles, settings = self._ranker, self.index.titles, self.settings.search
        advanced, tuning = self.settings.advanced, self.settings.advanced.ranking
        reading = read(query.text, ranker.weights)
        mentions = find_mentions(query.text, titles, ranker, advanced.mentions)
        named = titled(query.text, titles, ranker) or self._rows_of(query.named)
        forced = self._allowed([*named, *self._rows_of(query.include)], query.filters)
        gone = [*self._rows_of(query.rejected), *(() if named else mentions.ruled_out)]
        notices = [FOREIGN_NOTICE] if is_foreign(query.text) and not named else []

        # Answers can lift a film from far down, so the search goes deeper once there are some.
        is_answered = query.answers or query.denied
        usual = settings.depth * (tuning.answered_depth if is_answered else 1) + len(gone)
        dense, sparse = self._fetch(query, reading, max(usual, depth + len(gone)), notices)
        rows = self._showable([*dense, *sparse, *forced], gone)
        if not len(rows):
            return Ranking(rows, np.zeros(0, np.float32), False, tuple(notices), reading)

        inputs = ranker.blend_inputs(reading, rows)
        shift = answer_shift(ranker, rows, query.answers, advanced.questions)
        shift += denial_shift(ranker, rows, query.denied, advanced.questions)
        shift += self._encoder_bonus(dense, rows)
        blend = inputs @ ranker.weights.blend + shift
        eligible = np.where(np.isin(rows, [*dense[:usual], *sparse[:usual]]), blend, -np.inf)
        eligible[np.isin(rows, forced)] = np.inf
        size = min(settings.rerank_depth, int(np.sum(eligible > -np.inf))) or len(rows)
        head, tail = np.split(np.argsort(-eligible, kind="stable"), [size])
        logits, none = ranker.logits(
            ranker.features(reading, rows[head], inputs[head], mentions.likened)
        )
        # The answers say nothing of the odds that the film is among these at all.
        scores = tuning.sharpness * logits + shift[head]
        scores = self._reread(query.text, reading, rows[head], scores)
        logits[:] = scores + log_total(logits) - log_total(scores)
        if (is_named := np.isin(rows[head], named)).any():
            logits[is_named] = self._title_logits(rows[head][is_named], named, logits, none)
        chances = np.exp(logits - np.logaddexp(log_total(logits), none), dtype=np.float32)

        tail = tail[np.argsort(-blend[tail], kind="stable")]
        left = max(1 - chances.sum(), 0)
        rest = np.exp(blend[tail] - log_total(blend)) * tuning.tail_share * left
        order = np.argsort(-logits, kind="stable")
        # A film that fits well is a further sign that the text describes one.
        signs = description_chance(query.text, ranker.weights) + (0 if notices else chances.max())
        is_description = bool(named or signs >= settings.description_threshold)
        return Ranking(
            rows[np.concatenate([head[order], tail])],
            np.concatenate([chances[order], np.minimum(rest, chances.min())], dtype=np.float32),
            is_description,
            tuple(notices),
            reading,
        )

    def is_famous_title(self, text: str) -> bool:
        tuning = self.settings.advanced.mentions
        return is_famous_title(text, self.index.titles, self._ranker, tuning)

    def _fetch(
        self, query: Query, reading: Reading, limit: int, notices: list[str]
    ) -> tuple[list[int], list[int]]:
        if not len(reading.sequence):
            return [], []
        vector: Floats | None = reading.vector
        if self._encoder:
            try:
                [vector] = self._encoder.encode([self.settings.encoder.query_prefix + query.text])
            except ServiceError as error:
                DEGRADED.labels("encoder").inc()
                notices.append(f"{error} The search used keywords alone.")
                vector = None
        tuning = self.settings.advanced.ranking
        vectors = query_vectors(self._ranker, reading, vector, tuning)
        try:
            return self.index.store.search(vectors, limit, query.filters)
        except DenseUnavailable as error:
            DEGRADED.labels("store").inc()
            notices.append(f"{error} The search used keywords alone.")
            keywords = query_vectors(self._ranker, reading, None, tuning)
            return self.index.store.search(keywords, limit, query.filters)

    @cached_property
    def _cross_encoder(self) -> "CrossEncoder | None":
        if not (path := self.settings.search.cross_encoder):
            return None
        from moviefinder.search.cross_encoder import CrossEncoder  # It loads the tokeniser.

        return CrossEncoder(path)

    def _reread(self, text: str, reading: Reading, rows: Ints, logits: Floats) -> Floats:
        """The best films share out their probability anew, if there is a cross-encoder."""
        if not self._cross_encoder:
            return logits
        advanced, changed = self.settings.advanced, logits.copy()
        best = np.argsort(-logits, kind="stable")[: advanced.ranking.reread]
        scorer = TextScorer(reading, self._ranker.weights, advanced.passages)
        scores = self._cross_encoder.scores(text, map(self.index.catalog.at, rows[best]), scorer)
        scores = logits[best] + advanced.ranking.reread_weight * scores
        changed[best] = scores + log_total(logits[best]) - log_total(scores)
        return changed

    def _encoder_bonus(self, dense: list[int], rows: Ints) -> Floats:
        """The ranker reads the static vectors only, so another encoder's order counts here."""
        if not self._encoder:
            return np.zeros(len(rows), np.float32)
        ranks = {row: rank for rank, row in enumerate(dense, 1)}
        places = np.array([ranks.get(row, np.inf) for row in rows.tolist()])
        bonus = np.log(self.settings.search.depth / places.clip(max=self.settings.search.depth))
        return np.asarray(self.settings.encoder.weight * bonus, np.float32)

    def _title_logits(self, rows: Ints, named: list[int], logits: Floats, none: float) -> Floats:
        """Films of the typed title take most of the probability, shared by fame."""
        tuning = self.settings.advanced.ranking
        fame = self._ranker.fame(rows)[:, : FAME.index("appeal")] @ np.array(tuning.title_fame)
        odds = (
            fame + self._ranker.documents.promoted[rows] + tuning.title_first * (rows == named[0])
        )
        total = np.logaddexp(log_total(logits), none) + tuning.title_odds
        return np.asarray(total + odds - log_total(odds), np.float32)

    def _rows_of(self, film_ids: Sequence[str]) -> list[int]:
        return [row for row in map(self.index.catalog.row_of, film_ids) if row is not None]

    def _allowed(self, rows: list[int], filters: Filters) -> list[int]:
        if filters == NO_FILTERS:
            return rows
        return [row for row in rows if filters.allow(self.index.catalog.at(row))]

    def _showable(self, found: list[int], gone: list[int]) -> Ints:
        rows = np.setdiff1d(np.array(found, np.int64), gone)
        rows = rows[rows < len(self.index.showable)]  # A server may hold a later generation's rows.
        return rows[self.index.showable[rows]]

    def encode(self, texts: Sequence[str]) -> Floats:
        """The static encoder's unit vector for each text."""
        weights = self._ranker.weights
        vectors = np.zeros((len(texts), weights.table.shape[1]), np.float32)
        for number, text in enumerate(texts):
            known = np.array(weights.vocabulary.terms(text), int).clip(max=len(weights.vocabulary))
            vectors[number] = weights.query_gain[known] @ weights.table[known]
        return unit(vectors)
