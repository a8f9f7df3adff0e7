"""Weigh the rules' reading of a short message against the learned model's."""

import re

from moviefinder.answers.keyless import topics_asked
from moviefinder.understanding.answers import read_answers
from moviefinder.understanding.clauses import WH_WORDS, Clause, joined
from moviefinder.understanding.hunch import kind_of, log_odds, tells_plot
from moviefinder.understanding.intent import Intent, Kind, Scene
from moviefinder.understanding.phrases import SEEKING
from moviefinder.understanding.references import point, point_loosely
from moviefinder.understanding.verdicts import question_in, read_verdicts

_POSSIBLE = {
    "discovery": "describe recommend preference greeting",
    "refinement": "describe reject more pick ask new_search recommend greeting",
    "qa": "describe ask correct recommend preference greeting",
    "ended": "describe more recommend greeting",
}
_LONGEST, _LONGEST_VERDICT, _TERSE = 30, 8, 3
_CURIOUS = WH_WORDS | {"about", "curious", "details", "info", "whether", "wonder", "wondering"}
_AFFIRMS = re.compile(r"\b(?:yes|thats|gotta be|has to be|must be|go with|found it)\b")
# Head starts, in log odds.
_A_RULE, _A_TERSE_RULE = 2.0, 6.0
# Training holds more plot than a chat does, but to lose the first description costs the most.
_PLOT = {"discovery": 1.5, "refinement": -0.5, "qa": -1.0, "ended": -1.0}


def review(ruled: Intent, clauses: list[Clause], scene: Scene) -> Intent | None:
    """Another reading than the rules', if the model makes one likelier."""
    whole = Clause.of(joined(clauses))
    if scene.phase not in _POSSIBLE or not 0 < len(whole.words) <= _LONGEST:
        return None
    possible, theirs = _POSSIBLE[scene.phase].split(), kind_of(ruled["kind"], scene.phase)
    is_seeking = theirs == "describe" and SEEKING.search(whole.plain)
    # These name titles, which the model would take for plot.
    is_request = theirs in ("recommend", "preference")
    if is_seeking or is_request or theirs not in (*possible, "unclear"):
        return None
    odds = log_odds(whole, scene)
    odds["describe"] += _PLOT[scene.phase]
    is_guess = ruled["kind"] == "describe" or ruled.get("guessed")
    start = 0 if is_guess else _A_TERSE_RULE if len(whole.words) <= _TERSE else _A_RULE
    kind = max((k for k in odds if k in possible), key=lambda k: odds[k] + start * (k == theirs))
    if kind == theirs or (theirs == "unclear" and not is_guess and kind not in ("pick", "reject")):
        return None
    if kind == "describe":
        return _description(clauses, scene) if theirs != "unclear" else None
    if scene.phase == "refinement" and kind in ("pick", "ask", "reject"):
        return _about_list(kind, clauses, whole, scene)
    if kind == "ask":
        return Intent(kind=kind, question=whole.text)
    return Intent(kind=kind, clue=joined([c for c in clauses if tells_plot(c, scene)]))


def _is_asked(clauses: list[Clause]) -> bool:
    return any(
        clause.is_question
        or "?" in clause.text
        or _CURIOUS.intersection(clause.words)
        or topics_asked(clause.plain, bare=True)
        for clause in clauses
    )


def _description(clauses: list[Clause], scene: Scene) -> Intent:
    if scene.phase == "refinement":
        answers = read_answers(clauses, scene.questions).answers
        return Intent(kind="clue", clue=joined(clauses), answers=answers, guessed=True)
    if scene.phase == "discovery":
        return Intent(kind="describe")
    return Intent(kind="new_search", guessed=any(tells_plot(c, scene) for c in clauses))


def _about_list(kind: Kind, clauses: list[Clause], whole: Clause, scene: Scene) -> Intent | None:
    shown = scene.shown
    named = [point_loosely(clause, shown) for clause in clauses]
    if not shown or any(place >= len(shown) for places in named for place in places):
        return None
    if kind == "reject":
        return _rejection(clauses, named, whole, scene)
    places = {place for clause in clauses for place in point(clause, shown).places}
    places = places or {*next(filter(None, named), ())}
    if len(places) > 1:
        places -= {*read_verdicts(clauses, shown).rejected}
    if len(places) != 1:
        return None
    place, question = places.pop(), question_in(clauses, shown)
    if kind == "ask":
        is_asked = question or _is_asked(clauses)
        return Intent(kind=kind, pick=place, question=whole.text) if is_asked else None
    is_plain = len(whole.words) <= _TERSE or _AFFIRMS.search(whole.plain)
    if not is_plain and all(tells_plot(clause, scene) for clause in clauses):
        return None
    return Intent(kind=kind, pick=place, question=question)


def _rejection(
    clauses: list[Clause], named: list[tuple[int, ...]], whole: Clause, scene: Scene
) -> Intent | None:
    """`named` holds the films that each clause points at."""
    is_plot = [tells_plot(clause, scene) for clause in clauses]
    rejected, told = set[int](), list[Clause]()
    for number, (clause, places) in enumerate(zip(clauses, named, strict=True)):
        # A number in a later clause of plot counts something in the film.
        if is_plot[number] and (number or not places):
            told.append(clause)
        else:
            rejected.update(places)
    is_short_verdict = rejected and len(whole.words) <= _LONGEST_VERDICT
    if all(is_plot) and not is_short_verdict:
        return None
    return Intent(
        kind="reject",
        rejected=sorted(rejected or range(len(scene.shown))),
        clue=joined(told),
        answers=read_answers(told, scene.questions).answers,
    )
