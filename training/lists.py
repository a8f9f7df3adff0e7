"""The candidate lists that the ranker learns from, made as the engine makes them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from moviefinder.search.documents import Floats, Ints
from moviefinder.search.matching import saturate, saturate_recalled
from moviefinder.search.mentions import find_mentions
from moviefinder.search.profiles import FAME, VECTOR_SCALE, film_sides
from moviefinder.search.ranker import Ranker
from moviefinder.search.reading import ERAS, Reading, read
from moviefinder.settings.advanced import MentionTuning
from moviefinder.settings.layers import defaults
from moviefinder.titles.table import TitleTable
from training.examples import Example

LIST_SIZE = 200
_DEPTH = 300
_BATCH = 128
_WITHOUT_RATINGS = 8


@dataclass(frozen=True)
class Lists:
    features: NDArray[np.float16]
    """By example, candidate and feature."""
    targets: Ints
    """The answer's place in each list; the list's length if it is not there."""


def candidate_pools(
    ranker: Ranker, counts: Any, examples: Sequence[Example], depth: int
) -> Iterator[tuple[Reading, Ints]]:
    """What Qdrant would return for each example, by matrix products, which are quicker in bulk."""
    weights, profiles, blend = ranker.weights, ranker.profiles, ranker.weights.blend
    boost = defaults()["advanced"]["ranking"]["text_boost"]
    remembered = ranker.recalled_vectors[profiles.slots]
    dense = (blend[0] * profiles.vectors + blend[1] * remembered) / VECTOR_SCALE
    sides = film_sides(ranker.documents, slice(None))
    sides *= np.where(np.arange(sides.shape[1]) < len(ERAS), blend[4], blend[5])
    prior = profiles.fame @ blend[-len(FAME) :]
    own = counts.copy()
    own.data = saturate(own.data, np.repeat(np.asarray(own.sum(1)).ravel(), np.diff(own.indptr)))
    bounds = np.append(weights.recalled_bounds, weights.recalled_bounds[-1])
    values = saturate_recalled(weights.recalled_counts.astype(np.float32))
    recalled = sp.csr_matrix(
        (values, weights.recalled_terms, bounds), (len(bounds) - 1, own.shape[1])
    )
    sparse = (blend[2] * own + blend[3] * recalled[profiles.slots]).T.tocsr()
    for start in range(0, len(examples), _BATCH):
        readings = [read(example.text, weights) for example in examples[start : start + _BATCH]]
        facts = np.stack([reading.side for reading in readings]) @ sides.T + prior
        meaning = np.stack([reading.vector for reading in readings]) @ dense.T
        for reading, by_facts, by_meaning in zip(readings, facts, meaning, strict=True):
            known = reading.terms == reading.known
            by_terms = sparse[reading.terms[known]].T @ reading.weights[known]
            scores = (boost * by_text + by_facts for by_text in (by_meaning, by_terms))
            yield reading, np.unique([_best(score, depth) for score in scores])


def blend_lists(ranker: Ranker, counts: Any, examples: Sequence[Example]) -> Lists:
    """Deep lists with the blend's inputs alone, for the examples whose answer is in them."""
    size = min(1000, len(ranker.documents))
    tables, targets = [], []
    for example, (reading, rows) in zip(
        examples, candidate_pools(ranker, counts, examples, size), strict=True
    ):
        inputs = ranker.blend_inputs(reading, rows)
        best = _best(inputs @ ranker.weights.blend, size)
        if example.row in rows[best]:
            tables.append(inputs[best].astype(np.float16))
            targets.append(rows[best].tolist().index(example.row))
    return Lists(np.stack(tables), np.array(targets))


def ranker_lists(
    ranker: Ranker, titles: TitleTable, counts: Any, examples: Sequence[Example], vary: bool
) -> Lists:
    """With `vary`, some lists lose their ratings, as in a catalogue built without MovieLens."""
    # The shipped values, so that the weights do not depend on the trainer's own settings.
    mentions = MentionTuning(**defaults()["advanced"]["mentions"])
    unrated = replace(ranker, has_ratings=False)
    tables, targets = [], []
    pools = candidate_pools(ranker, counts, examples, _DEPTH)
    for number, (example, (reading, rows)) in enumerate(zip(examples, pools, strict=True)):
        reader = unrated if vary and number % _WITHOUT_RATINGS == 0 else ranker
        inputs = reader.blend_inputs(reading, rows)
        best = _best(inputs @ ranker.weights.blend, LIST_SIZE)
        hints = find_mentions(example.text, titles, ranker, mentions).likened
        tables.append(reader.features(reading, rows[best], inputs[best], hints).astype(np.float16))
        targets.append([*rows[best].tolist(), example.row].index(example.row))
    return Lists(np.stack(tables), np.array(targets))


def joined(parts: Sequence[Lists]) -> Lists:
    features = np.concatenate([part.features for part in parts])
    return Lists(features, np.concatenate([part.targets for part in parts]))


def _best(scores: Floats, count: int) -> Ints:
    return np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
