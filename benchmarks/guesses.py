"""The search with a strong model's recorded guesses, and with those meant for another post."""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.common import interval, keyless_settings, print_table, read_queries
from moviefinder import MovieFinder
from moviefinder.search import guesses as guessing
from moviefinder.search.engine import Query
from moviefinder.services import Services
from training.examples import read_rows

# How much the fit counts the cases with guesses for another post.
_MISLED_WEIGHT = 0.1


def fitted(cases, settings):
    """`advanced.guesses.weights`: a softmax over a post's guesses and "none of them"."""
    services, tuning, lists = Services(settings), settings.advanced.guesses, []
    engine = services.engine
    for post, guesses, weight in cases:
        chances, _ = guessing.resolved(guessing.checked_guesses(guesses), services.matcher, tuning)
        ranking = engine.search(Query(post["text"], include=[*chances]))
        ranked = dict(zip(ranking.rows.tolist(), ranking.confidences.tolist(), strict=True))
        own = {name: ranked.get(engine.index.catalog.row_of(name), 0) for name in chances}
        rows = guessing.features(chances, own, tuning)
        place = [*chances, post["answer"]].index(post["answer"])
        lists.append((np.array([*rows, [0] * len(tuning.weights)]), place, weight))
    services.close()

    def loss(weights):
        scored = ((table @ weights, place, weight) for table, place, weight in lists)
        return sum(weight * (np.logaddexp.reduce(each) - each[at]) for each, at, weight in scored)

    return minimize(loss, np.zeros(len(tuning.weights))).x.round(2).tolist()


def measures(finder, cases):
    ranks, said = [], []
    for post, guesses, _ in cases:
        found = finder.search(post["text"], 1000, threshold=0, guesses=guesses)
        ids = [each["film_id"] for each in found]
        ranks.append(ids.index(post["answer"]) + 1 if post["answer"] in ids else np.inf)
        said.append(found[0]["confidence"])
    ranks, said = np.array(ranks), np.array(said)
    bins = np.minimum((said * 10).astype(int), 9)
    error = np.abs(np.bincount(bins, said - (ranks == 1))).sum() / len(cases)
    return [interval(ranks == 1), interval(1 / np.log2(ranks + 1)), f"{error:.3f}"]


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark guesses", description=__doc__)
    parser.add_argument("guesses", type=Path, help="{id, films}, with chances in percent")
    parser.add_argument("posts", type=Path, nargs="+")
    parser.add_argument("--fit", action="store_true", help="print advanced.guesses.weights")
    options, settings = parser.parse_args(argv), keyless_settings()
    posts = {str(post["id"]): post for path in options.posts for post in read_queries(path)}
    rows = read_rows(options.guesses, "id", "films")
    films = [[{**film, "chance": film["chance"] / 100} for film in row["films"]] for row in rows]
    asked = [posts[str(row["id"])] for row in rows]
    cases = {
        "None": [(post, [], 0) for post in asked],
        "Its own": [(post, each, 1) for post, each in zip(asked, films, strict=True)],
        "Another post's": [(post, films[n - 1], _MISLED_WEIGHT) for n, post in enumerate(asked)],
        "Its own, led by another's first": [
            (post, films[n - 1][:1] + films[n], _MISLED_WEIGHT) for n, post in enumerate(asked)
        ],
    }
    if options.fit:
        print(fitted([case for each in cases.values() for case in each if case[2]], settings))
        return
    with MovieFinder(settings) as finder:
        table = [[name, *measures(finder, each)] for name, each in cases.items()]
    print_table(["Guesses", "Hit@1", "nDCG@1000", "Calibration error"], table)
