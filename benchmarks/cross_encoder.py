"""Whether a cross-encoder, tuned on the posts and quantised, would improve the top of the list."""

import argparse
import random
from pathlib import Path

import numpy as np
import torch

from benchmarks.common import interval, keyless_settings, print_table, read_queries, timed
from moviefinder.catalog.written import note_on
from moviefinder.language.text import sentences
from moviefinder.language.transformer import Pieces, Transformer
from moviefinder.search.engine import Query
from moviefinder.search.passages import TextScorer
from moviefinder.services import Services
from training import fine_tuning
from training.passages import BASE, Scorer

TOP, RIVALS, RIVALS_FROM = 10, 3, 20
POST_PIECES, FILM_PIECES = 72, 100
WEIGHTS = (0.2, 0.4, 0.8)


def telling(lines, scorer, pieces, room):
    """The pieces of the lines that match most for their length, in reading order."""
    encoded = [[piece for word in line.split() for piece in pieces.of_word(word)] for line in lines]
    worth = np.array(scorer.shares(lines)) / np.sqrt([len(each) + 5 for each in encoded])
    kept = {}
    for number in np.argsort(-worth, kind="stable"):
        if room > 5:
            kept[number] = encoded[number][:room]
            room -= len(kept[number])
    return [piece for number in sorted(kept) for piece in kept[number]]


def pairs(engine, ranking, text, rows, pieces):
    """The model's input for the post beside each film's note and plot."""
    weights, tuning = engine.index.ranker.weights, engine.settings.advanced.passages
    scorer, start, end = TextScorer(ranking.reading, weights, tuning), "[CLS]", "[SEP]"
    post = [pieces.ids[start], *telling(sentences(text), scorer, pieces, POST_PIECES)]
    post.append(pieces.ids[end])
    for film in map(engine.index.catalog.at, rows):
        lines = sentences(f"{note_on(film)}\n{film.plot or film.synopsis or film.lead}")
        told = [piece for word in film.label.split() for piece in pieces.of_word(word)]
        told += [*telling(lines, scorer, pieces, FILM_PIECES - len(told)), pieces.ids[end]]
        yield {"pieces": post + told, "hints": [0] * len(post) + [1] * len(told)}


def loss_of(model, groups):
    """The first of each group is the right film."""
    total = torch.zeros(())
    for group in groups:
        columns = ([torch.tensor(pair[name]) for pair in group] for name in ("pieces", "hints"))
        padded = (torch.nn.utils.rnn.pad_sequence(column, True) for column in columns)
        scores = fine_tuning.outputs_of(model, *padded)[0][:, 0]
        total = total + scores.logsumexp(0) - scores[0]
    return total / len(groups)


def tune(engine, posts, path):
    torch.manual_seed(0)
    chance, vocabulary = random.Random(0), fine_tuning.vocabulary_of(BASE)
    pieces, model, groups = Pieces(vocabulary), Scorer(), []
    model.encoder.encoder.layer[:2].requires_grad_(False)
    for post, row in posts:
        ranking = engine.search(Query(post["text"]))
        others = [other for other in ranking.rows[:RIVALS_FROM] if other != row]
        rows = [row, *chance.sample(others, min(RIVALS, len(others)))]
        groups.append(list(pairs(engine, ranking, post["text"], rows, pieces)))
    batches = [groups[first : first + 4] for first in range(0, len(groups), 4)]
    fine_tuning.fit(model, lambda: batches, loss_of, 1, 6e-5)
    fine_tuning.export(model, ["relevance", "ends"], {"vocabulary": vocabulary}, path)


def compare(engine, model, file):
    def scores_of(text, ranking):
        inputs = pairs(engine, ranking, text, ranking.rows[:TOP], model.pieces)
        return [model.run(each)[0][0] for each in inputs]

    queries, lists, times = read_queries(file), [], []
    for query in queries:
        ranking = engine.search(Query(query["text"]))
        # No order of a list that lacks the answer can be better than another.
        if any(right := ranking.rows[:TOP] == engine.index.catalog.row_of(query["answer"])):
            scores, milliseconds = timed(scores_of, query["text"], ranking)
            lists.append((np.log(ranking.confidences[:TOP]), scores, right))
            times.append(milliseconds)
    ours, theirs, right = map(np.array, zip(*lists, strict=True))
    orders = {"ranker alone": ours, "cross-encoder alone": theirs}
    orders |= {f"ranker + {weight} x cross-encoder": ours + weight * theirs for weight in WEIGHTS}
    missed = [0] * (len(queries) - len(lists))
    firsts = {
        name: np.append(right[np.arange(len(right)), scores.argmax(1)], missed)
        for name, scores in orders.items()
    }
    print_table(
        [f"Order of the best {TOP}, {file.name}", "Hit@1", "Gain"],
        [[name, interval(v), interval(v - firsts["ranker alone"])] for name, v in firsts.items()],
    )
    print(f"The cross-encoder takes {np.median(times):.0f} ms a search.\n")


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark cross-encoder", description=__doc__)
    parser.add_argument("model", type=Path, help="the ONNX file to read, or with --train to write")
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--train", type=Path, metavar="POSTS")
    parser.add_argument("--sample", type=int, default=2800, help="training posts to learn from")
    options, engine = parser.parse_args(argv), Services(keyless_settings()).engine
    if options.train:
        row_of = engine.index.catalog.row_of
        posts = [(post, row_of(post["answer"])) for post in read_queries(options.train)]
        posts = [(post, row) for post, row in posts if row is not None]
        tune(engine, random.Random(0).sample(posts, min(options.sample, len(posts))), options.model)
    for file in options.files:
        compare(engine, Transformer(options.model), file)
