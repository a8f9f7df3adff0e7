"""Search plot passages: find the films first, then score their passages."""

from dataclasses import dataclass

from moviefinder.catalog.film import Film
from moviefinder.search.engine import Engine, Query
from moviefinder.search.passages import Passage, TextScorer, passages_of
from moviefinder.settings import Settings


@dataclass(frozen=True)
class Found:
    film: Film
    passage: Passage
    relevance: float
    """From 0 to 1."""


class Retriever:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine, self._settings = engine, settings.retrieval
        self._tuning, self._passages = settings.advanced.retrieval, settings.advanced.passages
        self._weights = engine.index.ranker.weights

    def passages(self, query: str, limit: int) -> list[Found]:
        """The best passages of the whole catalogue, best first."""
        ranking = self._engine.search(Query(query))
        rows = ranking.rows[: self._settings.films * ranking.is_description]
        scorer, found = TextScorer(ranking.reading, self._weights, self._passages), []
        for row, chance in zip(rows, ranking.confidences.tolist(), strict=False):
            film = self._engine.index.catalog.at(row)
            passages = passages_of(film, self._settings.passage_chars, self._passages)
            shares = scorer.shares([passage.text for passage in passages])
            # A likely film's passages are relevant even where they use other words.
            lent = self._tuning.film_weight * chance**self._tuning.film_exponent
            found += [
                Found(film, passage, round(1 - (1 - share) * (1 - lent), 4))
                for passage, share in zip(passages, shares, strict=True)
            ]
        found = [each for each in found if each.relevance >= self._settings.min_relevance]
        return sorted(found, key=lambda each: -each.relevance)[:limit]
