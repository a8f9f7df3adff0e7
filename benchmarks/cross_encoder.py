"""Whether a cross-encoder would improve the top of the list. It needs sentence-transformers."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import interval, keyless_settings, print_table, read_queries, timed
from moviefinder.search.engine import Query
from moviefinder.search.passages import TextScorer
from moviefinder.services import Services

TOP = 10
WEIGHTS = (0.1, 0.25, 0.5, 1)


def main(argv):
    from sentence_transformers import CrossEncoder

    parser = argparse.ArgumentParser(prog="scripts/benchmark cross-encoder", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="cross-encoder/ms-marco-MiniLM-L6-v2")
    options = parser.parse_args(argv)
    engine, model = Services(keyless_settings()).engine, CrossEncoder(options.model, max_length=256)
    queries, lists, times = read_queries(options.file), [], []
    for query in queries:
        ranking = engine.search(Query(query["text"]))
        films = [engine.index.catalog.at(row) for row in ranking.rows[:TOP]]
        # No order of a list that lacks the answer can be better than another.
        if any(right := [film.film_id == query["answer"] for film in films]):
            scorer = TextScorer(
                ranking.reading, engine.index.ranker.weights, engine.settings.advanced.passages
            )
            texts = [" ".join([f.label, *scorer.evidence(f, 4, True).sentences]) for f in films]
            scores, milliseconds = timed(model.predict, [(query["text"], text) for text in texts])
            lists.append((np.log(ranking.confidences[:TOP]), scores, right))
            times.append(milliseconds)
    ours, theirs, right = map(np.array, zip(*lists, strict=True))
    orders = {"ranker alone": ours, "cross-encoder alone": theirs}
    orders |= {f"ranker + {weight} x cross-encoder": ours + weight * theirs for weight in WEIGHTS}
    missed = [False] * (len(queries) - len(lists))
    rows = [
        [name, interval([*right[np.arange(len(right)), scores.argmax(1)], *missed])]
        for name, scores in orders.items()
    ]
    print_table([f"Order of the best {TOP}", "Hit@1"], rows)
    print(f"The cross-encoder takes {np.median(times):.0f} ms a search.")
