"""A film as it is offered to the user."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NotRequired

from typing_extensions import TypedDict

from moviefinder.catalog.film import Film
from moviefinder.metadata.facts import Facts, catalog_facts
from moviefinder.search.engine import Engine, Ranking
from moviefinder.search.passages import Evidence, TextScorer


class Candidate(TypedDict):
    film_id: str
    title: str
    year: int | None
    confidence: float
    evidence: list[str]
    """Plot sentences that match, or for a recommendation its reasons."""
    url: str | None
    matched: list[str]
    """The words of `evidence` that match, folded."""
    held_back: int
    """How many better sentences were left out because they give the ending away."""
    plot_source: str
    facts: NotRequired[Facts]
    """Absent from the far end of a long list, as is the evidence."""


class Candidates(list[Candidate]):
    """A list that a notebook shows as a table."""

    notices: Sequence[str] = ()

    def _repr_html_(self) -> str:
        rows = (
            f"<tr><td>{number}</td><td style='text-align:left'>{_link(each)}</td>"
            f"<td>{each['confidence']:.0%}</td>"
            f"<td style='text-align:left'>{escape(' … '.join(each['evidence']))}</td></tr>"
            for number, each in enumerate(self, 1)
        )
        head = "<tr><th></th><th>Film</th><th>Confidence</th><th>Why</th></tr>"
        return f"<table class='tex2jax_ignore mathjax_ignore'>{head}{''.join(rows)}</table>"


def label_of(candidate: Candidate) -> str:
    title, year = candidate["title"], candidate["year"]
    return f"{title} ({year})" if year else title


def candidate_of(film: Film, confidence: float, evidence: Evidence | None = None) -> Candidate:
    candidate = Candidate(
        film_id=film.film_id,
        title=film.title,
        year=film.year,
        confidence=float(f"{confidence:.4g}"),
        evidence=evidence.sentences if evidence else [],
        url=film.url,
        matched=evidence.matched if evidence else [],
        held_back=evidence.held_back if evidence else 0,
        plot_source=film.plot_source,
    )
    if evidence:
        candidate["facts"] = catalog_facts(film)
    return candidate


def explained(
    engine: Engine, ranking: Ranking, films: Iterable[tuple[Film, float]], spoilers: bool
) -> Candidates:
    """Candidates for films and their confidences, the first of them with evidence."""
    tuning = engine.settings.advanced.passages
    scorer = TextScorer(ranking.reading, engine.index.ranker.weights, tuning)
    count, most = engine.settings.search.evidence_sentences, tuning.films_with_evidence

    def evidence(film: Film) -> Evidence:
        row = engine.index.catalog.row_of(film.film_id)
        indexed = None if row is None else engine.index.ranker.documents.plot_of(row)
        return scorer.evidence(film, count, spoilers, indexed)

    return Candidates(
        candidate_of(film, chance, evidence(film) if place < most else None)
        for place, (film, chance) in enumerate(films)
    )


def best_films(
    engine: Engine, ranking: Ranking, limit: int, threshold: float
) -> list[tuple[Film, float]]:
    """With a threshold of 0, even text that describes no film gets the nearest ones."""
    if threshold > 0 and not ranking.is_description:
        return []
    best = zip(ranking.rows[:limit], ranking.confidences[:limit].tolist(), strict=True)
    return [(engine.index.catalog.at(row), chance) for row, chance in best if chance >= threshold]


def _link(candidate: Candidate) -> str:
    label, url = escape(label_of(candidate)), candidate["url"] or ""
    return f'<a href="{escape(url)}">{label}</a>' if url.startswith("https://") else label
