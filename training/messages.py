"""Train the classifier's learned model on the tuning messages of `datasets/` and on real posts."""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from moviefinder.catalog.starter import starter_films
from moviefinder.language.text import sentences
from moviefinder.search.documents import Floats
from moviefinder.search.questions import question_of
from moviefinder.understanding.clauses import Clause, clauses_of
from moviefinder.understanding.hunch import KINDS, MEANING, WEIGHTS, features, kind_of
from moviefinder.understanding.intent import Scene
from training.examples import read_rows

SHOWN = ("Phantasm", "The Iron Giant", "Flight of the Navigator", "Amélie", "Groundhog Day")
_WORD_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_COMMON_TOKENS, _VECTOR_SCALE = 14_000, 4
_STEPS, _RIDGE = 200, 0.1
_SENTENCES = 4000
_PLEA = re.compile(r"\b(?:thank|help|anyone|any idea|appreciate|please|edit|solved|hope)", re.I)
_ANSWER = 30  # A clue of fewer characters may only answer a question.

Example = tuple[dict[str, float], int]


def scenes() -> dict[str, Scene]:
    """What was on screen for the messages of each phase."""
    films = {film.title: film for film in starter_films()}
    shown = [films[title] for title in SHOWN]
    questions = [question_of("trait:animation"), question_of("plot:hospital")]
    return {
        "discovery": Scene(),
        "refinement": Scene("refinement", shown, questions),
        "qa": Scene("qa", shown, (), shown[0], follows_pick=True),
        "ended": Scene("ended"),
    }


def train(datasets: Path, posts: Path, output: Path) -> None:
    on_screen = scenes()
    rows = read_rows(datasets / "messages.jsonl", "text", "phase", "intent", "split")
    rows = [row for row in rows if row["split"] == "tuning"]
    rows += _compounds(rows)
    told = [row["text"] for row in read_rows(datasets / "short-train.jsonl", "text")]
    placed = [*zip(told, cycle(on_screen))]
    placed += zip(
        story_sentences(posts)[:_SENTENCES], cycle(("refinement", "refinement", "discovery"))
    )
    rows += ({"text": text, "phase": phase, "intent": "describe"} for text, phase in placed)
    messages: list[Example] = []
    clauses: list[Example] = []
    for row in rows:
        scene, kind = on_screen[row["phase"]], kind_of(row["intent"], row["phase"])
        messages.append((features(Clause.of(row["text"]), scene), [*map(str, KINDS)].index(kind)))
        clauses += ((features(clause, scene), is_plot) for clause, is_plot in _plot_labels(row))

    counts = Counter(name for found, _ in (*messages, *clauses) for name in found)
    plain = sorted(n for n, count in counts.items() if count > 2 and not n.startswith(MEANING))
    words, vectors = _word_vectors({n[1:] for n in counts if n.startswith(MEANING)})
    names = [*plain, *(MEANING + word for word in words)]
    plot = _fit(clauses, 2, names, vectors)
    weights = np.column_stack([_fit(messages, len(KINDS), names, vectors), plot[:, 1] - plot[:, 0]])
    packed = np.frombuffer("\n".join(names).encode(), np.uint8)
    # Rounded weights compress to about half.
    np.savez_compressed(output, names=packed, weights=(np.round(weights * 64) / 64).astype("f2"))


def story_sentences(posts: Path) -> list[str]:
    """Short sentences from the middle of posts, where people tell what they remember."""
    middles = (each for row in read_rows(posts, "text") for each in sentences(row["text"])[2:-2])
    found = [each for each in middles if 3 < len(each.split()) < 25 and not _PLEA.search(each)]
    random.Random(0).shuffle(found)
    return found


def _compounds(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each bare verdict again with a clue after it, which must not drown it out."""
    chance = random.Random(0)
    clues = [row["text"] for row in rows if row["intent"] == "clue" and len(row["text"]) > _ANSWER]
    return [
        row | {"text": f"{row['text']}, {chance.choice(clues)}", "is_compound": True}
        for row in rows
        if row["intent"] in ("reject", "correct") and not row.get("has_clue")
    ]


def _plot_labels(row: dict[str, Any]) -> Iterator[tuple[Clause, bool]]:
    """The clauses whose part the message's label settles. A clue follows its verdict."""
    clauses = clauses_of(row["text"])
    if row.get("is_compound"):
        return
    if row["intent"] in ("describe", "clue"):
        yield from ((clause, True) for clause in clauses if not clause.is_talk)
    elif row.get("has_clue"):
        yield clauses[-1], True
        yield from ((clause, False) for clause in clauses[:-1][:1])
    elif row["intent"] in ("reject", "correct", "more", "greeting") or (
        row["intent"] == "pick" and not row.get("has_question")
    ):
        yield from ((clause, False) for clause in clauses)


def _word_vectors(seen: set[str]) -> tuple[list[str], Floats]:
    """Tying a word's weights to its vector lets "nix" learn from "drop"."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(_WORD_MODEL, device="cpu")
    tokens = model.tokenizer.convert_ids_to_tokens(range(_COMMON_TOKENS))
    words = sorted(seen | {token for token in tokens if token.isascii() and token.isalpha()})
    vectors = np.asarray(model.encode(words, batch_size=256))
    return words, (vectors - vectors.mean(0)) * _VECTOR_SCALE


def _fit(examples: list[Example], classes: int, names: list[str], vectors: Floats) -> Floats:
    """Softmax regression. The last names' weights are a linear map of `vectors`."""
    import scipy.sparse as sp
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    places, free = {name: at for at, name in enumerate(names)}, len(names) - len(vectors)
    cells = [
        (number, places[name], value)
        for number, (found, _) in enumerate(examples)
        for name, value in found.items()
        if name in places
    ]
    rows, columns, values = zip(*cells, strict=True)
    inputs = sp.csr_array((values, (rows, columns)), (len(examples), len(names)), np.float32)
    right = np.eye(classes)[[int(label) for _, label in examples]]

    def weights(flat: Floats) -> Floats:
        table = flat.reshape(-1, classes).astype(np.float32)
        return np.vstack([table[:free], vectors @ table[free:]])

    def loss(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(inputs @ weights(flat), axis=1)
        by_name = inputs.T @ (np.exp(logs) - right).astype(np.float32)
        slope = np.vstack([by_name[:free], vectors.T @ by_name[free:]]).ravel() + _RIDGE * flat
        return _RIDGE * flat @ flat / 2 - (logs * right).sum(), slope

    start = np.zeros((free + vectors.shape[1]) * classes)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return weights(best.x)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", type=Path, help="training posts, as JSON Lines with `text`")
    parser.add_argument("--datasets", type=Path, default=Path("datasets"))
    options = parser.parse_args(arguments)
    train(options.datasets, options.posts, WEIGHTS)


if __name__ == "__main__":
    main()
