"""The shipped search with parts taken away, none of them retrained."""

from dataclasses import replace

import numpy as np

from benchmarks.peers import DEPTH
from moviefinder.search.engine import Engine, Query
from moviefinder.search.ranker import BLEND, Ranker


class _BlendOnly(Ranker):
    def logits(self, features):
        return features[:, len(BLEND)], 0.0


def _searcher(index, settings, ranker):
    index.ranker = ranker
    engine = Engine(index, settings)
    return lambda text: index.catalog.ids_at(engine.search(Query(text), DEPTH).rows[:DEPTH])


def _blend_of(*kept):
    def build(index, settings):
        ranker = index.ranker
        # The parts left out keep a trace of weight, since the query's vectors divide by some.
        blend = ranker.weights.blend * np.array(
            [1 if name in kept else 1e-6 for name in BLEND], "f4"
        )
        parts = {**vars(ranker), "weights": replace(ranker.weights, blend=blend)}
        return _searcher(index, settings, _BlendOnly(**parts))

    return build


ABLATIONS = {
    "dense vector alone": _blend_of("dense"),
    "sparse vector alone": _blend_of("sparse"),
    "both": _blend_of("dense", "sparse"),
    "+ era and traits": _blend_of("dense", "sparse", "era", "traits", "late"),
    "+ fame": _blend_of(*(name for name in BLEND if "recalled" not in name)),
    "+ words of earlier posts (the whole blend)": _blend_of(*BLEND),
    "shipped, with the ranker blind to ratings": lambda index, settings: _searcher(
        index, settings, replace(index.ranker, has_ratings=False)
    ),
}
