"""Search plot passages: find the films first, then score their passages."""

from collections.abc import Sequence
from dataclasses import dataclass

from moviefinder.catalog.film import Film
from moviefinder.language.text import sentences
from moviefinder.search.engine import Engine, Query
from moviefinder.search.passages import Passage, TextScorer, passages_of
from moviefinder.search.reading import Reading, read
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

    def passages(
        self, query: str, limit: int, films: Sequence[Film] | None = None, spoilers: bool = True
    ) -> list[Found]:
        """The best passages of these films, or of the whole catalogue, best first."""
        if films is None:
            ranking = self._engine.search(Query(query))
            rows = ranking.rows[: self._settings.films * ranking.is_description]
            films = [self._engine.index.catalog.at(row) for row in rows]
            chances, reading = ranking.confidences[: len(rows)].tolist(), ranking.reading
        else:
            chances, reading = [0.0] * len(films), self._about(query, films)
        scorer, found = TextScorer(reading, self._weights, self._passages), []
        for film, chance in zip(films, chances, strict=True):
            passages = passages_of(film, self._settings.passage_chars, self._passages)
            passages = [passage for passage in passages if spoilers or not passage.is_ending]
            shares = scorer.shares([passage.text for passage in passages])
            # A likely film's passages are relevant even where they use other words.
            lent = self._tuning.film_weight * chance**self._tuning.film_exponent
            found += [
                Found(film, passage, round(1 - (1 - share) * (1 - lent), 4))
                for passage, share in zip(passages, shares, strict=True)
            ]
        found = [each for each in found if each.relevance >= self._settings.min_relevance]
        return sorted(found, key=lambda each: -each.relevance)[:limit]

    def lead_sentence(self, query: str, film: Film) -> str | None:
        """The sentence of the article's opening that matches best, if any does."""
        lines = sentences(film.lead)
        shares = TextScorer(self._about(query, [film]), self._weights, self._passages).shares(lines)
        share, line = max(zip(shares, lines, strict=True), default=(0.0, ""))
        return line if share >= self._tuning.lead_factor * self._settings.min_relevance else None

    def _about(self, query: str, films: Sequence[Film]) -> Reading:
        """A film's own title says nothing of which of its passages is meant."""
        for film in films:
            rest = query.lower().replace(film.title.lower(), " ")
            # A title as short as "It" or "Up" is also a part of other words.
            query = rest if len(film.title) > 3 and self._weights.vocabulary.terms(rest) else query
        return read(query, self._weights, by_rarity=True)
