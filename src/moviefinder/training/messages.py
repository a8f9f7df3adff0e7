"""Train the classifier's fallback on the tuning messages of `datasets/`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from moviefinder.catalog.starter import starter_films
from moviefinder.dialogue.clauses import Clause
from moviefinder.dialogue.hunch import KINDS, WEIGHTS, features
from moviefinder.dialogue.intent import Scene
from moviefinder.search.questions import question_of
from moviefinder.training.examples import read_rows

SHOWN = ("Phantasm", "The Iron Giant", "Flight of the Navigator", "Amélie", "Groundhog Day")
_DESCRIPTIONS, _STEPS, _RATE, _MOMENTUM, _RIDGE = 900, 600, 1.0, 0.95, 0.1


def scenes() -> dict[str, Scene]:
    """What was on screen for the messages of each phase."""
    films = {film.title: film for film in starter_films()}
    shown = [films[title] for title in SHOWN]
    questions = [question_of("trait:animation"), question_of("plot:hospital")]
    return {
        "discovery": Scene(),
        "refinement": Scene("refinement", shown, questions),
        "qa": Scene("qa", shown, (), shown[0]),
        "ended": Scene("ended"),
    }


def train(datasets: Path, output: Path) -> None:
    on_screen = scenes()
    rows = read_rows(datasets / "messages.jsonl", "text", "phase", "intent", "split")
    rows = [row for row in rows if row["split"] == "tuning"]
    for number, row in enumerate(read_rows(datasets / "short-train.jsonl")[:_DESCRIPTIONS]):
        rows.append({**row, "phase": [*on_screen][number % 4], "intent": "describe"})
    found = [features(Clause.of(row["text"]), on_screen[row["phase"]]) for row in rows]
    counts = Counter(name for each in found for name in each)
    names = sorted(name for name, count in counts.items() if count > 1)
    inputs = np.array([[each.get(name, 0) for name in names] for each in found], np.float32)
    right = np.eye(len(KINDS), dtype=np.float32)[[_label(r["intent"], r["phase"]) for r in rows]]

    weights, speed = np.zeros((2, len(names), len(KINDS)), np.float32)
    for _ in range(_STEPS):
        odds = np.exp(inputs @ weights)
        slope = inputs.T @ (odds / odds.sum(1, keepdims=True) - right) + _RIDGE * weights
        speed = _MOMENTUM * speed - _RATE * slope / len(rows)
        weights += speed
    packed = np.frombuffer("\n".join(names).encode(), np.uint8)
    np.savez_compressed(output, names=packed, weights=weights.astype(np.float16))


def _label(intent: str, phase: str) -> int:
    is_plot = intent == "clue" or (intent == "new_search" and phase != "refinement")
    return [*map(str, KINDS)].index("describe" if is_plot else intent)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=Path, default=Path("datasets"))
    train(parser.parse_args(arguments).datasets, WEIGHTS)


if __name__ == "__main__":
    main()
