"""Fine-tune ms-marco-MiniLM-L6-v2 to tell a post's film from the search's other favourites."""

import argparse
import random
from pathlib import Path

import torch

from moviefinder.indexing.full_build import open_index
from moviefinder.language.transformer import Pieces
from moviefinder.search.cross_encoder import pairs
from moviefinder.search.engine import Engine, Query
from moviefinder.search.passages import TextScorer
from moviefinder.settings import Settings
from training import fine_tuning
from training.examples import read_rows
from training.passages import BASE, Scorer

_RATE, _FROZEN_LAYERS, _RIVALS, _RIVALS_FROM, _POSTS_A_BATCH = 6e-5, 2, 3, 20, 4


def loss_of(model, groups):
    """The first of each group is the right film."""
    total = torch.zeros(())
    for group in groups:
        columns = ([torch.tensor(pair[name]) for pair in group] for name in ("pieces", "hints"))
        padded = (torch.nn.utils.rnn.pad_sequence(column, True) for column in columns)
        scores = fine_tuning.outputs_of(model, *padded)[0][:, 0]
        total = total + scores.logsumexp(0) - scores[0]
    return total / len(groups)


def train(engine: Engine, posts: list[tuple[str, int]], path: Path) -> None:
    torch.manual_seed(0)
    chance, vocabulary = random.Random(0), fine_tuning.vocabulary_of(BASE)
    pieces, model, groups = Pieces(vocabulary), Scorer(), []
    model.encoder.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
    weights, tuning = engine.index.ranker.weights, engine.settings.advanced.passages
    for text, row in posts:
        ranking = engine.search(Query(text))
        others = [other for other in ranking.rows[:_RIVALS_FROM] if other != row]
        rows = [row, *chance.sample(others, min(_RIVALS, len(others)))]
        scorer = TextScorer(ranking.reading, weights, tuning)
        groups.append(list(pairs(text, map(engine.index.catalog.at, rows), scorer, pieces)))
    batches = [groups[at : at + _POSTS_A_BATCH] for at in range(0, len(groups), _POSTS_A_BATCH)]
    fine_tuning.fit(model, lambda: batches, loss_of, 1, _RATE)
    fine_tuning.export(model, ["relevance", "ends"], {"vocabulary": vocabulary}, path)


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="scripts/train-cross-encoder", description=__doc__)
    parser.add_argument("posts", type=Path, help="JSON Lines of {id, text, answer}")
    parser.add_argument("output", type=Path, help="the ONNX file to write")
    parser.add_argument("--sample", type=int, default=2800, help="posts to learn from")
    options, settings = parser.parse_args(arguments), Settings(search={"cross_encoder": None})
    with open_index(settings) as index:
        rows = read_rows(options.posts, "text", "answer")
        posts = [(post["text"], index.catalog.row_of(post["answer"])) for post in rows]
        posts = [(text, row) for text, row in posts if row is not None]
        posts = random.Random(0).sample(posts, min(options.sample, len(posts)))
        train(Engine(index, settings), posts, options.output)


if __name__ == "__main__":
    main()
