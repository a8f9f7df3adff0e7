"""Films and descriptions as Qdrant vectors.

Era, traits and fame ride along in both vectors, so that each search already ranks by most of the
blend instead of by text alone.
"""

from functools import cache

import numpy as np

from moviefinder.search.analysis import TERM_SPACE
from moviefinder.search.documents import Floats, Ints
from moviefinder.search.matching import saturate, saturate_recalled
from moviefinder.search.profiles import FAME, VECTOR_SCALE, film_sides, recalled
from moviefinder.search.ranker import Ranker
from moviefinder.search.reading import ERAS, SIDE_SIZE, Reading, unit
from moviefinder.search.store import Vectors
from moviefinder.settings.advanced import RankingTuning

_SIDE_SCALES = np.array([0.15] * SIDE_SIZE + [0.08], np.float32)
_MAX_LENGTH = 2.2


def dense_size(text_size: int) -> int:
    return -(-(text_size + len(_SIDE_SCALES) + 1) // 16) * 16


def film_dense(ranker: Ranker, rows: Ints, metric: str, encoded: Floats | None = None) -> Floats:
    """`encoded` holds the films' vectors from another encoder than the static one."""
    if encoded is None:
        blend, profiles = ranker.weights.blend, ranker.profiles
        remembered = ranker.recalled_vectors[profiles.slots[rows]] * (blend[1] / blend[0])
        encoded = (profiles.vectors[rows] + remembered) / VECTOR_SCALE
    vectors = _joined(encoded, film_facts(ranker, rows) * _SIDE_SCALES)
    if metric != "dot":
        # With all films equally long, cosine and distance rank them as the dot product does.
        vectors[:, -1] = np.sqrt((_MAX_LENGTH**2 - (vectors**2).sum(1)).clip(0))
    return vectors @ _rotation(vectors.shape[1])


def film_facts(ranker: Ranker, rows: Ints) -> Floats:
    prior = ranker.fame(rows) @ ranker.weights.blend[-len(FAME) :]
    return np.hstack([film_sides(ranker.documents, rows), prior[:, None]])


def film_sparse(ranker: Ranker, row: int, facts: Floats) -> tuple[Ints, Floats]:
    own, blend = ranker.documents.terms_of(row), ranker.weights.blend
    terms, counts = np.unique(own, return_counts=True)
    values = saturate(counts.astype(np.float32), len(own))
    more_terms, more_counts = recalled(ranker.weights, ranker.profiles.slots[row])
    if len(more_terms):
        more = saturate_recalled(more_counts.astype(np.float32)) * (blend[3] / blend[2])
        terms, places = np.unique(np.concatenate([terms, more_terms]), return_inverse=True)
        values = np.bincount(places, np.concatenate([values, more])).astype(np.float32)
    held = np.flatnonzero(facts)
    return np.concatenate([terms, TERM_SPACE + held]), np.concatenate([values, facts[held]])


def query_vectors(
    ranker: Ranker, reading: Reading, text_vector: Floats | None, tuning: RankingTuning
) -> Vectors:
    blend = ranker.weights.blend
    side_weights = np.where(np.arange(SIDE_SIZE) < len(ERAS), blend[4], blend[5])
    facts = np.append(reading.side * side_weights, np.float32(1))
    dense = np.zeros(0, np.float32)
    if text_vector is not None:
        boosted = np.asarray(text_vector * tuning.text_boost * blend[0], np.float32)
        [dense] = _joined(boosted[None], np.asarray(facts / _SIDE_SCALES, np.float32)[None])
        dense = unit(dense @ _rotation(len(dense)))
    telling = np.flatnonzero(np.abs(facts) > tuning.faint)
    return Vectors(
        dense,
        np.concatenate([reading.terms, TERM_SPACE + telling]),
        np.concatenate([reading.weights * tuning.text_boost * blend[2], facts[telling]]),
    )


def _joined(text: Floats, facts: Floats) -> Floats:
    padding = np.zeros((len(text), dense_size(text.shape[1]) - text.shape[1] - facts.shape[1]))
    return np.hstack([text, facts, padding], dtype=np.float32)


@cache
def _rotation(size: int) -> Floats:
    """A cosine transform spreads the few large values over all, which quantisation needs."""
    steps = np.arange(size) + 0.5
    return np.asarray(np.cos(np.pi / size * np.outer(steps, steps)) * np.sqrt(2 / size), np.float32)
