"""The keyless reader on real people's messages that training left out, and its speed."""

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.common import interval, keyless_settings, print_table, read_queries, timed
from moviefinder import MovieFinder
from moviefinder.errors import InputError
from moviefinder.graph import compile_graph
from moviefinder.services import Services
from moviefinder.understanding.reader import read
from moviefinder.understanding.scene import Scene
from training.examples import read_rows
from training.reader.real import first_requests, is_held_out, typed_descriptions

DATASETS = Path(__file__).parents[1] / "datasets"
MOST = 500


def real_messages(services, requests, typed, posts):
    graph, confirmed = compile_graph(services), {}
    for text in ("Jaws (1975)", "1"):
        confirmed = graph.invoke({**confirmed, "messages": [("user", text)]})

    def share(texts, phase, state):
        after = (graph.invoke({**state, "messages": [("user", text)]}) for text in texts[:MOST])
        return interval([each["phase"] == phase and bool(each["candidates"]) for each in after])

    rows = [
        [name, len(texts[:MOST]), share(texts, phase, {}), share(texts, phase, confirmed)]
        for name, texts, phase in (
            ("Requests that get recommendations", requests, "recommendation"),
            ("Typed descriptions that are searched", typed, "refinement"),
            ("Forum posts that are searched", posts, "refinement"),
        )
    ]
    print_table(["Real messages", "Count", "As the first", "After a confirmed film"], rows)


def speed(services):
    shown = [services.engine.index.catalog.at(row) for row in range(5)]
    scene = Scene("refinement", shown, clues=["a boy in a shed"])
    scripts = read_rows(DATASETS / "conversations/find-1.jsonl", "turns")
    texts = [turn["say"] for script in scripts for turn in script["turns"][1:]]
    times = [timed(read, text, scene, services)[1] for text in texts]
    print(f"Reading a message: {np.median(times):.1f} ms (median of {len(times)}).")
    for length in (200, 2000, 20_000):
        times = [timed(read, "A. yes " * (length // 7), scene, services)[1] for _ in range(5)]
        print(f'"A. yes " to {length:,} characters: {np.median(times):.0f} ms.')


def is_turned_away(finder, text):
    try:
        return not finder.search(text)
    except InputError:
        return True


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark messages", description=__doc__)
    for name in ("posts", "redial", "mit_movie"):
        parser.add_argument(name, type=Path)
    options, services = parser.parse_args(argv), Services(keyless_settings())
    real_messages(
        services,
        [*filter(is_held_out, first_requests(options.redial))],
        [*filter(is_held_out, typed_descriptions(options.mit_movie))],
        [post["text"] for post in read_queries(options.posts)],
    )
    speed(services)
    services.close()
    chance = random.Random(0)
    texts = {
        "off topic": [
            row["text"]
            for row in read_rows(DATASETS / "off-topic.jsonl")
            if row["split"] != "train"
        ],
        "random letters": [
            "".join(chance.choices("abcdefghijklmnopqrstuvwxyz    ", k=chance.randint(8, 80))) + "q"
            for _ in range(150)
        ],
    }
    with MovieFinder(keyless_settings()) as finder:
        rows = [
            [name, len(each), f"{np.mean([is_turned_away(finder, text) for text in each]):.1%}"]
            for name, each in texts.items()
        ]
    print_table(["Text", "Count", "No candidates"], rows)
