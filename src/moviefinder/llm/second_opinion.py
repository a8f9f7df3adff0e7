"""Bring what the language models think into the search's ranking."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.llm.opinion import Opinion, blended, share_of
from moviefinder.llm.plan import Plan
from moviefinder.llm.planner import in_english, query_text
from moviefinder.llm.reranker import rerank
from moviefinder.llm.stage import Stage
from moviefinder.search.engine import Engine, Query, Ranking
from moviefinder.search.guesses import checked
from moviefinder.search.passages import TextScorer, plot_sentences

Key = int | str
"""A catalogue row, or the id of a film that only TMDB knows."""


class Outcome(NamedTuple):
    ranking: Ranking
    outside: list[tuple[Film, float]]
    """Films that the catalogue lacks, with their confidences."""
    plan: Plan


def second_opinion(
    engine: Engine,
    query: Query,
    clues: list[str],
    plan: Plan,
    reranker: Stage | None,
    find_film: Callable[[str], Film | None],
) -> Outcome:
    plan, catalog = plan.copy(), engine.index.catalog
    tuning = engine.settings.advanced.opinion
    recalled: Opinion = plan.get("recalled") or Opinion(chances={}, trust=0.0)
    english = in_english(clues, plan.get("translations", {}))
    ranking, chances, neighbours = _search(engine, query, english, plan, list(recalled["chances"]))

    def key_of(film_id: str) -> Key | None:
        """None for a film that was turned down or may not be shown."""
        row = catalog.row_of(film_id)
        return film_id if row is None else row if row in chances else None

    def film_of(key: Key) -> Film | None:
        return find_film(key) if isinstance(key, str) else catalog.at(key)

    stage = None if plan.get("is_title") else reranker
    if stage and ranking.is_description and not query.named and "reranked" not in plan:
        best = sorted(chances, key=lambda key: -chances[key])
        guessed = [key for key in map(key_of, recalled["chances"]) if key is not None]
        sure = min(tuning.sure_places, stage.llm.rerank_depth // 2)
        keys = list(dict.fromkeys([*best[:sure], *guessed, *neighbours, *best]))
        films = list(filter(None, map(film_of, keys[: stage.llm.rerank_depth])))
        plan["reranked"] = _rerank(stage, english, films, engine, ranking)

    # The re-ranker has seen the guesses, so its word is the later one.
    reranked = plan.get("reranked")
    opinion: Opinion = reranked if reranked and reranked["trust"] else recalled
    share = 0.0 if query.named else share_of(opinion, engine.settings.llm.rerank_weight, tuning)
    keyed = ((key_of(film_id), chance) for film_id, chance in opinion["chances"].items())
    picks = {key: chance for key, chance in keyed if key is not None and share}
    if opinion is recalled and share:
        # The check against the plots does the doubting, so a trusted model has the whole say.
        picks = checked(picks, chances, engine.settings.advanced.guesses)
        share = min(opinion["trust"] * engine.settings.llm.rerank_weight, 1.0)
    chances = blended(chances, picks, share)
    rows = sorted((key for key in chances if isinstance(key, int)), key=lambda row: -chances[row])
    is_sure = max(picks.values(), default=0) >= tuning.sure_enough
    ranking = replace(
        ranking,
        rows=np.array(rows, np.int64),
        confidences=np.array([chances[row] for row in rows], np.float32),
        is_description=ranking.is_description or is_sure,
    )
    outside = [
        (film, chances[key]) for key in picks if isinstance(key, str) and (film := film_of(key))
    ]
    return Outcome(ranking, outside, plan)


def _search(
    engine: Engine, query: Query, english: list[str], plan: Plan, guessed: list[str]
) -> tuple[Ranking, dict[Key, float], list[Key]]:
    """The ranking for the user's words, each row's chance, and what the planned query found."""
    tuning = engine.settings.advanced.opinion
    text, call = "\n".join(english), plan.get("call")
    untranslated = _best(engine, query, tuning.untranslated_films) if text != query.text else {}
    planned = (
        _best(engine, replace(query, text=query_text(call)), call["neighbours"]) if call else {}
    )
    found = [engine.index.catalog.at(row).film_id for row in {**untranslated, **planned}]
    ranking = engine.search(replace(query, text=text, include=[*guessed, *found]))
    chances: dict[Key, float] = dict(
        zip(ranking.rows.tolist(), ranking.confidences.tolist(), strict=True)
    )
    own: dict[Key, float] = {row: each for row, each in untranslated.items() if row in chances}
    # A planner may have made its query up, so it can only favour what the user's words support.
    nudges: dict[Key, float] = {
        row: min(each, tuning.planned_gain * chances[row])
        for row, each in planned.items()
        if row in chances
    }
    chances = blended(chances, own, tuning.untranslated_share)
    chances = blended(chances, nudges, tuning.planned_share)
    return ranking, chances, list(nudges)


def _best(engine: Engine, query: Query, count: int) -> dict[int, float]:
    ranking = engine.search(query)
    return dict(zip(ranking.rows[:count].tolist(), ranking.confidences.tolist(), strict=False))


def _rerank(
    stage: Stage, clues: list[str], films: list[Film], engine: Engine, ranking: Ranking
) -> Opinion | None:
    advanced = engine.settings.advanced
    scorer = TextScorer(ranking.reading, engine.index.ranker.weights, advanced.passages)

    def extracts(film: Film) -> list[str]:
        evidence = scorer.evidence(film, advanced.opinion.extract_sentences, spoilers=True)
        return evidence.sentences or plot_sentences(film, advanced.passages)[0][:1]

    return rerank(stage, clues, films, extracts, advanced) if len(films) > 1 else None
