"""The keyless classifier on model-labelled messages, and the test for film descriptions."""

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.common import interval, keyless_settings, print_table
from moviefinder import MovieFinder
from moviefinder.errors import InputError
from moviefinder.understanding.answers import HEDGED
from moviefinder.understanding.classifier import classify
from training.examples import read_rows
from training.messages import scenes

DATASETS = Path(__file__).parents[1] / "datasets"


def is_right(row, intent):
    """The kind, the films meant, and whether a detail or a question came along, all as labelled."""
    kind = row["intent"]
    answers = [each for each in intent.get("answers", []) if each["weight"] >= HEDGED]
    return (
        intent["kind"] == kind
        and ("pick" not in row or intent.get("pick") == row["pick"] - 1)
        and sorted(place + 1 for place in intent.get("rejected", [])) == row.get("rejected", [])
        and (
            kind not in ("reject", "correct")
            or bool(intent.get("clue") or answers) == row.get("has_clue", False)
        )
        and (kind != "pick" or bool(intent.get("question")) == row.get("has_question", False))
    )


def verdicts(split):
    on_screen = scenes()
    rows = [row for row in read_rows(DATASETS / "messages.jsonl") if row["split"] == split]
    return [is_right(row, classify(row["text"], on_screen[row["phase"]])) for row in rows]


def is_turned_away(finder, text):
    try:
        return not finder.search(text)
    except InputError:
        return True


def main(argv):
    argparse.ArgumentParser(prog="scripts/benchmark messages", description=__doc__).parse_args(argv)
    splits = {split: verdicts(split) for split in ("tuning", "held-out")}
    print_table(
        ["Messages", "Count", "Right"], [[s, len(v), interval(v)] for s, v in splits.items()]
    )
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
