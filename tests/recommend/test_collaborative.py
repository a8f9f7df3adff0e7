"""Invented viewers of real starter films."""

import numpy as np
import pytest

from moviefinder.indexing.full_build import open_index
from moviefinder.recommend.collaborative import _RIDGE, Collaborative
from moviefinder.recommend.profile import Profile
from moviefinder.recommend.ratings import Ratings
from training.blend_weights import fit
from training.rating_splits import split


def ratings_of(histories):
    people = np.repeat(np.arange(len(histories)), [*map(len, histories)])
    rows = np.concatenate(histories)
    return Ratings(people, rows, rows, np.full(len(rows), 5, np.float32), np.arange(len(rows)))


def test_folding_in_gives_the_order_of_ease_solved_film_by_film():
    chance = np.random.default_rng(0)
    histories = [chance.choice(40, 12, replace=False) for _ in range(30)]
    matrix = np.array([np.isin(np.arange(40), history) for history in histories], float)
    inverse = np.linalg.inv(matrix.T @ matrix + _RIDGE * np.eye(40))
    expected = -(inverse / inverse.diagonal())[[0, 1]].sum(0)
    scores, _ = Collaborative.train(ratings_of(histories)).scores(Profile.of_films([0, 1]), 40)
    assert np.argsort(-scores)[:10].tolist() == (np.argsort(-expected[2:])[:10] + 2).tolist()


def test_films_that_nobody_rated_give_no_scores():
    assert Collaborative.train(ratings_of([[0, 1]])).scores(Profile.of_films([5]), 9) is None


def test_shared_fans_bring_an_unlike_film_and_are_the_reason(finder, settings):
    liked = ["Jaws", "Rocky", "Alien", "Titanic"]
    ids = [each["film"]["film_id"] for each in finder.match(*liked, "Amelie")]
    with open_index(settings) as index:
        fans = [index.catalog.row_of(film_id) for film_id in ids]
        others = np.setdiff1d(np.arange(400), fans).reshape(-1, 1)[:60]
        Collaborative.train(ratings_of([fans] * 20 + [*others])).save(index.folder)
    lists = finder.recommendations()
    for title in liked:
        lists.update_preference(title, "liked")
    reasons = {each["film_id"]: each["evidence"] for each in lists.for_me(5)}
    assert reasons[ids[-1]][0].startswith("People who liked")


def test_the_split_holds_out_each_persons_latest_fifth():
    past, future = split(ratings_of([range(10), range(20, 25)]))
    assert (len(past.rows), future.rows.tolist()) == (12, [8, 9, 24])


def test_learning_finds_the_part_that_tells_and_no_weight_is_negative():
    parts = np.random.default_rng(0).normal(size=(200, 30, 3)).astype(np.float32)
    right = (parts[:, :, 0] - parts[:, :, 2] > 1.5).astype(np.float32)
    weights = fit([*zip(parts, right, strict=True)])
    assert weights[0] > 0.5
    assert weights[1:] == pytest.approx([0, 0], abs=0.1)
