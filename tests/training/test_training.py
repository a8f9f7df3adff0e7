import random

import numpy as np
import pytest

from moviefinder import MovieFinder, Settings
from moviefinder.catalog.starter import starter_films
from moviefinder.language.text import sentences
from training.examples import Example

pytest.importorskip("torch", reason="needs the sentence-transformers extra")


def test_training_is_seeded_and_its_weights_learn_what_the_plots_do_not_say(tmp_path):
    from training.encoder import Recipe
    from training.run import Plan, train

    films, chance = starter_films(), random.Random(0)
    examples = [Example(chance.choice(sentences(film.plot)), row) for row, film in enumerate(films)]
    examples += [Example(f"{word} marmalade trombone", 7) for word in ("odd", "old", "big", "red")]
    examples += [Example("a quiz show on television", -1)] * 5
    plan = Plan(words=3000, dimensions=32, models=(), folds=2, recipe=Recipe(epochs=2, runs=1))
    off_topic = ["how do I boil an egg", "what time is it"] * 3
    first, second = (train(films, examples, off_topic, {}, plan) for _ in range(2))
    assert np.array_equal(first.table, second.table)
    assert np.allclose(first.ranker_output, second.ranker_output, atol=1e-3)
    first.save(tmp_path / "weights")
    with MovieFinder(Settings(encoder={"weights": tmp_path / "weights"})) as finder:
        found = finder.search("marmalade trombone", 3, threshold=0)
    assert films[7].film_id in [each["film_id"] for each in found]
