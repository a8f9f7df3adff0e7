"""Recommendations on MovieLens beside popularity, EASE and ALS, and their latency."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from implicit.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits

from benchmarks.common import interval, keyless_settings, print_table, timed
from moviefinder import MovieFinder
from moviefinder.recommend.fitting import Fitting
from moviefinder.recommend.ratings import LIKED_FROM
from moviefinder.recommend.request import Request
from moviefinder.recommend.selection import Selection
from moviefinder.recommend.sources import open_signals
from moviefinder.services import Services
from training import rating_splits

TOP = 10
CUTS = (1, 3, 10)
SHIPPED = "moviefinder"
_DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)


def matrix(ratings, size, least=0):
    kept = ratings.only(ratings.stars >= least)
    shape = (ratings.people.max() + 1, size)
    return sp.csr_matrix((np.ones(len(kept.movies), "f4"), (kept.people, kept.movies)), shape)


def popularity(seen):
    counts = np.asarray(seen.sum(0)).ravel()
    return lambda history: counts


def ease(seen, ridge):
    """Exact, through the people-by-people inverse, which is the smaller one here."""
    dense = seen.toarray()
    solved = np.linalg.solve(dense @ dense.T + ridge * np.eye(len(dense), dtype="f4"), dense)
    leverage = (dense * solved).sum(0)
    return lambda history: (seen @ history) @ solved / (1 - leverage)


def als(seen, factors, alpha, regularization):
    model = AlternatingLeastSquares(factors, regularization, alpha, random_state=0)
    model.fit(seen, show_progress=False)
    return lambda history: (
        model.item_factors @ model.recalculate_user(0, sp.csr_matrix(history[None]))
    )


GRIDS = {
    "popularity": [(popularity,)],
    "EASE": [(ease, ridge) for ridge in (100, 200, 400, 800)],
    "ALS": [(als, size, alpha, 10) for size in (16, 64) for alpha in (1, 4)],
}


def peer(recipe, ratings, size):
    """A function from one person's history to film numbers, best first."""
    least, build, *options = recipe
    score = build(matrix(ratings, size, least), *options)

    def choose(history, seen):
        row = np.zeros(size, "f4")
        row[history.movies[history.stars >= least]] = 1
        scores = np.array(score(row), "f4")
        scores[seen.movies] = -np.inf
        return np.argsort(-scores)[:TOP]

    return choose


def shipped(services, signals, ratings, numbers):
    """The list as a user gets it: out of the whole catalogue, and varied."""
    model, catalog = rating_splits.trained_on(ratings, signals), services.engine.index.catalog
    fitting = Fitting(services.engine, model)

    def choose(history, seen):
        passed = catalog.ids_at(np.setdiff1d(seen.rows[seen.rows >= 0], history.rows))
        request = Request(aim="for_me", like=[], wishes={}, passed=passed, limit=TOP)
        selection = Selection(services.engine, model, fitting, services.metadata, request)
        answer = selection.make(rating_splits.profile_of(history), [], [])
        films = [catalog.get(each["film_id"]) for each in answer["candidates"]]
        return [numbers.get(film.movielens_id, film.film_id) for film in films]

    return choose


def judge(choose, past, future, cut=None):
    """nDCG by person, and the films listed. With `cut`, only so many of the latest likes count."""
    histories, gains, listed = rating_splits.by_person(past), {}, set()
    for person, later in rating_splits.by_person(future).items():
        if person in histories and (relevant := {*later.movies[later.stars >= LIKED_FROM]}):
            history = seen = histories[person]
            if cut:
                history = seen.only(np.flatnonzero(seen.stars >= LIKED_FROM)[-cut:])
            films = choose(history, seen)
            hits = [film in relevant for film in films]
            gains[person] = hits @ _DISCOUNTS[: len(hits)] / _DISCOUNTS[: len(relevant)].sum()
            listed.update(films)
    return gains, listed


def tuned(name, past, size):
    """Each peer's options, and whether it counts all ratings or likes, from an inner split."""
    inner, validation = rating_splits.split(past)
    recipes = [(least, *recipe) for least in (0, LIKED_FROM) for recipe in GRIDS[name]]
    return max(
        recipes, key=lambda r: sum(judge(peer(r, inner, size), inner, validation)[0].values())
    )


def quality(services, mirror):
    index = services.engine.index
    ratings = rating_splits.public_ratings(index, services.settings, mirror)
    movies, places = np.unique(ratings.movies, return_inverse=True)
    numbers = {movie: number for number, movie in enumerate(movies.tolist())}
    past, future = rating_splits.split(type(ratings)(**{**vars(ratings), "movies": places}))
    signals = open_signals(index)
    systems = {SHIPPED: lambda known: shipped(services, signals, known, numbers)}
    for name in GRIDS:
        recipe = tuned(name, past, len(movies))
        systems[name] = lambda known, recipe=recipe: peer(recipe, known, len(movies))
    rows, whole = [], {}
    for name, train in systems.items():
        gains, listed = judge(train(past), past, future)
        whole[name] = np.array([*gains.values()])
        # People who are cut short are new to the model, or it would still know their past.
        models = [(train(others), newcomers) for others, newcomers in rating_splits.folds(past)]
        short = [
            [gain for each in models for gain in judge(*each, future, cut)[0].values()]
            for cut in CUTS
        ]
        rows.append([name, interval(whole[name]), len(listed), *map(interval, short)])
    cuts = [f"{cut} like{'s' * (cut > 1)}" for cut in CUTS]
    print(f"nDCG@{TOP} of {len(whole[SHIPPED])} people\n")
    print_table(["System", "Whole history", "Films listed", *cuts], rows)
    rival = max(GRIDS, key=lambda name: whole[name].mean())
    draws = np.random.default_rng(0).integers(len(whole[rival]), size=(2000, len(whole[rival])))
    ratios = whole[SHIPPED][draws].mean(1) / whole[rival][draws].mean(1)
    low, high = np.percentile(ratios, [2.5, 97.5])
    ratio = whole[SHIPPED].mean() / whole[rival].mean()
    print(f"{ratio:.2f} times {rival} ({low:.2f} to {high:.2f})\n")


def latency(catalog, size=5000, runs=200):
    films = sorted(catalog, key=lambda film: -film.rating_count)
    with tempfile.TemporaryDirectory() as folder:
        settings = keyless_settings()
        # Tastes go to a home of their own, which borrows the index.
        (Path(folder) / "index").symlink_to(settings.home / "index")
        (Path(folder) / "seen.txt").write_text("\n".join(f.film_id for f in films[:size]))
        with MovieFinder(keyless_settings(home=folder)) as finder:
            finder.history().import_file(Path(folder) / "seen.txt", kind="liked")
            lists, times = finder.recommendations(), []
            known = len(lists.preferences())
            lists.for_me()
            for film in films[size : size + runs]:
                lists.update_preference(film.film_id, "liked")
                times.append(timed(lists.for_me)[1])
            cached = np.median([timed(lists.for_me)[1] for _ in range(runs)])
    row = [known, *(f"{ms:.0f}" for ms in np.percentile(times, [50, 99])), f"{cached:.1f}"]
    print_table(["Films in the history", "Uncached median ms", "P99 ms", "Cached ms"], [row])


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark recommend", description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that holds the sources")
    parser.add_argument("--only", choices=["quality", "latency"])
    options = parser.parse_args(argv)
    services = Services(keyless_settings())
    if options.only != "latency":
        with threadpool_limits(1):
            quality(services, options.mirror)
    if options.only != "quality":
        latency(services.engine.index.catalog)
    services.close()
