"""A small linear model's reading of a short message: its kind, and which clauses tell plot."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moviefinder.language.clues import read_clues
from moviefinder.understanding.chatter import CHAT, is_chatter
from moviefinder.understanding.clauses import Clause, clauses_of
from moviefinder.understanding.intent import Kind, Scene
from moviefinder.understanding.phrases import is_second_thought
from moviefinder.understanding.references import point

WEIGHTS = Path(__file__).with_name("hunch.npz")
# A column of weights for each, and a last one for whether a clause tells plot.
KINDS: tuple[Kind, ...] = (
    *("describe", "reject", "more", "pick", "ask", "correct"),
    *("new_search", "recommend", "preference", "greeting"),
)
MEANING = "="
"""Starts the name of a feature whose weights come from a word's vector."""
_NO_PLOT = -0.5
_OPENING, _LONGEST_ASIDE = 5, 14


def features(clause: Clause, scene: Scene) -> dict[str, float]:
    """Words, pairs and letter runs, each also by phase, and the words' meanings."""
    pointed = point(clause, scene.shown)
    words = pointed.rest.words
    found = {f"<{word}>"[at : at + 4] + "~": 0.3 for word in words for at in range(len(word) - 1)}
    found |= dict.fromkeys(words, 1.0)
    found |= dict.fromkeys(map(" ".join, pairwise(("^", *pointed.outline, "$"))), 0.7)
    # A verdict or a request comes first.
    opening = point(clauses_of(clause.text)[0], scene.shown).outline[:_OPENING] if words else ()
    found |= {f"^{word}": 0.7 for word in opening}
    marks = {
        f"#content {min(sum(word not in CHAT for word in words), 4)}": True,
        f"#points {min(len(pointed.places), 2)}": True,
        "#negative": clause.is_negative,
        "#question": clause.is_question or "?" in clause.text,
        "#": True,
    }
    found |= {name: 1.5 for name, holds in marks.items() if holds}
    found |= {f"{scene.phase[0]}:{name}": value for name, value in found.items()}
    return found | {MEANING + word: len(words) ** -0.5 for word in words}


def kind_of(intent: str, phase: str) -> str:
    """The one of `KINDS` that stands for an intent: "describe" is any telling of plot."""
    is_plot = intent == "clue" or (intent == "new_search" and phase != "refinement")
    return "describe" if is_plot else intent


def log_odds(message: Clause, scene: Scene) -> dict[Kind, float]:
    return dict(zip(KINDS, _scores(message, scene)[:-1].tolist(), strict=True))


def tells_plot(clause: Clause, scene: Scene) -> bool:
    """In doubt it does, so that no clue is lost."""
    if len(clause.words) > _LONGEST_ASIDE:
        return True
    rest = point(clause, scene.shown).rest
    if is_chatter(rest) or is_second_thought(rest):
        return False
    clues = read_clues(rest.text)
    return bool(clues.traits or clues.made or _scores(clause, scene)[-1] >= _NO_PLOT)


def _scores(clause: Clause, scene: Scene) -> NDArray[np.float32]:
    places, weights = _model()
    known = {places[name]: x for name, x in features(clause, scene).items() if name in places}
    return np.asarray(np.array([*known.values()], np.float32) @ weights[[*known]])


@cache
def _model() -> tuple[dict[str, int], NDArray[np.float16]]:
    with np.load(WEIGHTS) as arrays:
        names = arrays["names"].tobytes().decode().split("\n")
        return dict(zip(names, range(len(names)), strict=True)), arrays["weights"]
