"""What a conversation remembers, which commands change and "undo" puts back. It is plain JSON."""

import zlib
from typing import Any, Literal, cast

from typing_extensions import TypedDict

from moviefinder.language.text import shorten
from moviefinder.recommend.request import Request
from moviefinder.recommend.wishes import describe
from moviefinder.search.candidates import Candidate
from moviefinder.search.questions import NOT_SURE, Answer, Question, topics

Phase = Literal["discovery", "refinement", "qa", "recommendation", "ended"]
_LONGEST_ENTRY, _MOST_TURNED_DOWN = 200, 60


class Recommending(TypedDict, total=False):
    request: Request
    told: list[str]
    """The notices that came with the last list, which the next need not repeat."""


class Memory(TypedDict, total=False):
    # The thread's: what is on show.
    phase: Phase
    candidates: list[Candidate]
    confirmed: Candidate | None
    questions: list[Question]
    focus: str | None
    """The film that "it" means."""
    recommending: Recommending
    """Empty if the candidates came from a search."""
    no_spoilers: bool
    """Whether the user has asked for none."""

    # The search's.
    clues: list[str]
    denied: list[str]
    answers: list[Answer]
    asked: list[str]
    rejected: list[str]
    passed: list[str]
    """Films paged past, which a new clue can bring back."""
    tried: list[str]
    """The labels of the films shown."""
    cycles: int
    singles: int
    """Films turned down one at a time since the last round."""
    spoilers: bool


class Step(TypedDict, total=False):
    """One turn that can be undone."""

    did: str
    before: Memory
    """The keys that it changed, as they were."""
    marks: int
    """The version of the tastes that it made."""
    is_final: bool


class Understood(TypedDict):
    id: str
    text: str


class Named(TypedDict):
    film_id: str
    title: str
    year: int | None


def new_search() -> Memory:
    return Memory(
        phase="discovery",
        candidates=[],
        confirmed=None,
        questions=[],
        focus=None,
        recommending={},
        clues=[],
        denied=[],
        answers=[],
        asked=[],
        rejected=[],
        passed=[],
        tried=[],
        cycles=0,
        singles=0,
        spoilers=False,
    )


def turned_down(memory: Memory) -> list[str]:
    """The ids of the films that the list on show leaves out at the user's word, the latest last."""
    request = memory["recommending"].get("request")
    return (request["passed"] if request else memory["rejected"])[-_MOST_TURNED_DOWN:]


def changes(before: Memory, after: Memory) -> Memory:
    """The keys of `after` that differ."""
    old: dict[str, Any] = {**before}
    return cast(Memory, {key: value for key, value in after.items() if old.get(key, ...) != value})


def entry_id(kind: str, text: str) -> str:
    return f"{kind}:{zlib.crc32(text.encode(errors='replace')):08x}"


def understood(memory: Memory) -> list[Understood]:
    """The clues or wishes in force."""
    if request := memory["recommending"].get("request"):
        wishes: Any = request["wishes"]
        helping: Any = {key: wishes[key] for key in ("any_genre", "age") if key in wishes}
        told = {key: describe(helping | {key: value}) for key, value in wishes.items()}
        return [Understood(id=f"wish:{key}", text=text) for key, text in told.items() if text]
    entries = [(entry_id("clue", clue), " ".join(clue.split())) for clue in memory["clues"]]
    entries += [(entry_id("denied", thing), f"no {thing}") for thing in memory["denied"]]
    entries += [
        (f"answer:{each['question']}", f"{topics()[each['question']].text} {each['option']}")
        for each in memory["answers"]
        if each["option"] != NOT_SURE and each["question"] in topics()
    ]
    return [Understood(id=name, text=shorten(text, _LONGEST_ENTRY)) for name, text in entries]
