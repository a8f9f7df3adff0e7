"""Fold the message into the search: clues, answers and rejections."""

from moviefinder.services import Services
from moviefinder.state import State, View, drafted, empty_view, new_search


def refine(state: State, services: Services) -> State:
    intent, limits = state["intent"], services.settings.conversation
    kind, clue = intent["kind"], intent.get("clue", "")
    if kind == "new_search":
        return {
            **new_search(),
            "clues": [clue] if clue else [],
            "draft": drafted(state, view=empty_view()),
        }
    if kind == "spoilers":
        return State(spoilers=True, cycles=max(state["cycles"] - 1, 0))
    shown = [candidate["film_id"] for candidate in state["candidates"]]
    rejected = [shown[place] for place in intent.get("rejected", []) if place < len(shown)]
    cycles = 0 if state["phase"] == "ended" else state["cycles"]
    if state["confirmed"]:
        rejected.append(state["confirmed"]["film_id"])
        cycles = min(cycles, services.max_cycles - 1)
    answers = intent.get("answers", [])
    answered = {answer["question"] for answer in answers}
    passed = [] if clue else state["passed"]
    return State(
        draft=drafted(
            state,
            view=View(
                phase="ended" if cycles >= services.max_cycles else "refinement", confirmed=None
            ),
        ),
        clues=_bounded([*state["clues"], *filter(None, [clue])], limits.max_clue_chars),
        answers=[old for old in state["answers"] if old["question"] not in answered] + answers,
        asked=[*state["asked"], *(question["id"] for question in state["questions"])],
        rejected=list(dict.fromkeys(state["rejected"] + rejected)),
        passed=passed + shown if kind == "more" else passed,
        cycles=cycles,
    )


def _bounded(clues: list[str], limit: int) -> list[str]:
    while len(clues) > 2 and sum(map(len, clues)) > limit:
        del clues[1]
    return clues
