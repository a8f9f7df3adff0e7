"""A small linear model's reading of a short message, for what the rules miss."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moviefinder.dialogue.chatter import CHAT, is_chatter
from moviefinder.dialogue.clauses import Clause, joined
from moviefinder.dialogue.direct_answers import topics_asked
from moviefinder.dialogue.intent import Intent, Kind, Scene
from moviefinder.dialogue.phrases import is_second_thought
from moviefinder.dialogue.references import point
from moviefinder.search.clues import read_clues

WEIGHTS = Path(__file__).with_name("hunch.npz")
# "describe" stands for any telling of plot.
KINDS: tuple[Kind, ...] = (
    *("describe", "reject", "more", "pick", "ask", "correct"),
    *("new_search", "recommend", "preference", "greeting"),
)
_POSSIBLE = {
    "discovery": "recommend preference greeting",
    "refinement": "reject more pick ask new_search recommend greeting",
    "qa": "describe ask correct recommend preference greeting",
    "ended": "describe more recommend greeting",
}
# The looser rules, and what they are apt to catch by mistake.
_MISTAKEN_FOR = {"ask": KINDS, "more": ("ask",), "recommend": ("describe",)}
_LONGEST = 25
_OVER_A_GUESS, _OVER_A_RULE, _NO_PLOT = 0.6, 0.97, 0.15


def features(clause: Clause, scene: Scene) -> dict[str, float]:
    """Words, pairs and letter runs, without the films pointed at; each also by phase."""
    pointed = point(clause, scene.shown)
    words = pointed.rest.words
    found = {f"<{word}>"[at : at + 4] + "~": 0.3 for word in words for at in range(len(word) - 1)}
    found |= dict.fromkeys(words, 1.0)
    found |= dict.fromkeys(map(" ".join, pairwise(("^", *words, "$"))), 0.7)
    marks = {
        f"#content {min(sum(word not in CHAT for word in words), 4)}": True,
        "#points": pointed.places,
        "#negative": clause.is_negative,
        "#question": clause.is_question or "?" in clause.text,
        "#": True,
    }
    found |= {name: 1.5 for name, holds in marks.items() if holds}
    return found | {f"{scene.phase[0]}:{name}": value for name, value in found.items()}


def hunch(ruled: Intent, clauses: list[Clause], scene: Scene) -> Intent | None:
    """Another reading than the rules', if the model is sure enough of one."""
    whole = Clause.of(joined(clauses))
    if scene.phase not in _POSSIBLE or not 0 < len(whole.words) <= _LONGEST:
        return None
    is_guess = ruled["kind"] == "describe" or ruled.get("guessed")
    possible = _POSSIBLE[scene.phase].split()
    if not is_guess:
        possible = [kind for kind in possible if kind in _MISTAKEN_FOR.get(ruled["kind"], ())]
    if not possible:
        return None
    chances = _chances(whole, scene)
    kind = KINDS[int(chances.argmax())]
    is_sure = chances.max() >= (_OVER_A_GUESS if is_guess else _OVER_A_RULE)
    if not is_sure or kind == ruled["kind"] or kind not in possible:
        return None
    if kind == "describe":
        return None if is_guess else Intent(kind="new_search", guessed=True)
    told = [clause for clause in clauses if tells_plot(clause, scene)]
    places = [*point(Clause.of(joined([c for c in clauses if c not in told])), scene.shown).places]
    places = [place for place in places if place < len(scene.shown)]
    if kind in ("reject", "pick") and len(told) == len(clauses) and not places:
        return None
    if kind == "ask" and scene.phase == "qa":
        return Intent(kind=kind, question=whole.text)
    if kind in ("ask", "pick"):
        kind = "ask" if topics_asked(whole.text) else kind
        question = whole.text * (kind == "ask")
        return Intent(kind=kind, pick=places[0], question=question) if len(places) == 1 else None
    if kind == "reject":
        return Intent(kind=kind, rejected=places or [*range(len(scene.shown))], clue=joined(told))
    return Intent(kind=kind, clue=joined(told))


def tells_plot(clause: Clause, scene: Scene) -> bool:
    """In doubt it does, so that no clue is lost."""
    if is_chatter(clause) or is_second_thought(clause):
        return False
    content = [word for word in point(clause, scene.shown).rest.words if word not in CHAT]
    if len(content) > 1 or {"had", "with"} & {*clause.words} or read_clues(clause.text).traits:
        return True
    return bool(_chances(clause, scene)[0] >= _NO_PLOT)


def _chances(clause: Clause, scene: Scene) -> NDArray[np.float32]:
    places, weights = _model()
    known = {places[name]: x for name, x in features(clause, scene).items() if name in places}
    odds = np.exp(np.array([*known.values()], np.float32) @ weights[[*known]])
    return np.asarray(odds / odds.sum())


@cache
def _model() -> tuple[dict[str, int], NDArray[np.float16]]:
    with np.load(WEIGHTS) as arrays:
        names = arrays["names"].tobytes().decode().split("\n")
        return dict(zip(names, range(len(names)), strict=True)), arrays["weights"]
