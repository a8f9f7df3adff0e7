"""Apply commands to what the conversation remembers. Nothing here reads words or has an effect."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from moviefinder.recommend.request import Request
from moviefinder.replies import changes as said
from moviefinder.search import questions
from moviefinder.search.candidates import Candidate, label_of
from moviefinder.settings import Settings
from moviefinder.understanding import commands as c
from moviefinder.understanding.memory import Memory, Step, entry_id, new_search

Next = Literal["search", "recommend", "show again"]
Effort = Literal["free", "round", "progress"]
"""What a search costs: nothing, a round, or a round that is searched even if it is one too many."""
_EFFORTS: tuple[Effort, ...] = ("free", "round", "progress")
_MOST_PASSED = 300


@dataclass
class Outcome:
    memory: Memory
    said: list[str] = field(default_factory=list)
    """What the user might not expect, and so is told."""
    did: str = ""
    """The step in a few words, for when it is undone."""
    next: Next | None = None
    effort: Effort = "free"
    undone: Step | None = None


def apply(
    commands: Sequence[c.Command],
    memory: Memory,
    past: Sequence[Step],
    settings: Settings,
    candidate: Callable[[str], Candidate],
) -> Outcome:
    """`candidate` gives a film by id. Marks, questions and talk are left to their nodes."""
    applier = _Applier(memory, settings, candidate)
    for command in commands:
        if isinstance(command, c.Undo):
            applier.undo(past[-1] if past else None)
        elif isinstance(command, c.DropClue) and _is_false_start(command, memory, past):
            applier.undo(past[-1])
        else:
            applier.take(command)
    return applier.finish()


def _is_false_start(drop: c.DropClue, memory: Memory, past: Sequence[Step]) -> bool:
    """A clue that was taken for another film is withdrawn, so the earlier search goes on."""
    return memory["clues"] == [drop.text] and bool(past and past[-1]["before"].get("clues"))


class _Applier:
    """It replaces values and never changes one, as they are shared with the state."""

    def __init__(
        self, memory: Memory, settings: Settings, candidate: Callable[[str], Candidate]
    ) -> None:
        self.before, self.now = memory, memory.copy()
        self.outcome = Outcome(self.now)
        self._settings, self._candidate = settings, candidate

    @property
    def shown(self) -> list[str]:
        return [each["film_id"] for each in self.now["candidates"]]

    def take(self, command: c.Command) -> None:
        now = self.now
        match command:
            case c.NewSearch():
                now.update(new_search())
                self.outcome.did, self.outcome.next = "starting a new search", None
                self.outcome.said += [said.NEW_SEARCH] * (self.before["phase"] == "refinement")
            case c.AddClue(text):
                self._add_clue(text)
            case c.DropClue(text):
                if self._drop(text):
                    self.outcome.said.append(said.dropped(text))
                    self._search("progress", "that correction")
            case c.DenyClue(text):
                self._drop(text)
                now["denied"] = [*dict.fromkeys([*now["denied"], text])]
                self.outcome.said.append(said.denied(text))
                self._search("progress", "that clue")
            case c.Answer(question, option, weight):
                others = [each for each in now["answers"] if each["question"] != question]
                given = questions.Answer(question=question, option=option, weight=weight)
                now["answers"] = [*others, given]
                self._search("round" if option == questions.NOT_SURE else "progress", "that answer")
            case c.Forget(entry):
                self._forget(entry)
            case c.Name(film):
                self._restore([film])
                self._search("progress", "that title")
            case c.Focus(film) | c.Ask(film) if film:
                now["focus"] = film
            case c.Confirm(film):
                self._confirm(film)
            case c.Reject(films):
                self._reject(films)
            case c.Restore(films):
                self._restore(films)
                self.outcome.said.append(said.restored(self._labels(films)))
                self._refill("bringing it back")
            case c.More(films):
                self._pass(films or self.shown, "passing that over" if films else "asking for more")
            case c.Spoilers(allowed):
                now.update(Memory(spoilers=allowed, no_spoilers=not allowed))
                self.outcome.did = "that wish about spoilers"
                if now["phase"] == "refinement" and allowed != self.before["spoilers"]:
                    self._search("free", self.outcome.did)
            case c.Wish():
                self._wish(command)
            case c.Mark(film):
                if now["phase"] == "discovery":
                    now["focus"] = film
                if now["phase"] == "recommendation":
                    self.outcome.next = "recommend"
            case c.Chat(kind, subject, films) if kind in said.MISSES:
                self.outcome.said.append(said.missed(kind, subject, self._labels(films)))

    def undo(self, step: Step | None) -> None:
        now, outcome = self.now, self.outcome
        if not step and (chosen := now["confirmed"]):  # Format 1 kept no steps.
            phase: Any = "recommendation" if now["recommending"] else "refinement"
            before = Memory(phase=phase, confirmed=None)
            step = Step(did=f"confirming {label_of(chosen)}", before=before)
        if not step:
            outcome.said.append(said.NOTHING_TO_UNDO)
            return
        outcome.undone = step
        if step.get("is_final"):
            outcome.said.append(said.ERASED_FOR_GOOD)
            return
        now.update(step["before"])
        outcome.said.append(said.undone(step["did"]))
        if step["before"]:
            outcome.next = "show again"

    def finish(self) -> Outcome:
        now, outcome = self.now, self.outcome
        if outcome.next == "search" and not now["clues"]:
            now.update(Memory(phase="discovery", candidates=[], questions=[], focus=None))
            outcome.next = None
        elif outcome.next == "search":
            if now["phase"] in ("ended", "qa"):
                now["cycles"] = 0
            if outcome.effort != "free":
                now["asked"] = [*now["asked"], *(each["id"] for each in now["questions"])]
            now.update(Memory(phase="refinement", confirmed=None, recommending={}))
        return outcome

    def _search(self, effort: Effort, did: str) -> None:
        outcome = self.outcome
        outcome.next, outcome.did = "search", outcome.did or did
        outcome.effort = max(outcome.effort, effort, key=_EFFORTS.index)

    def _refill(self, did: str) -> None:
        """The list on show is made again. A confirmed film stays as it is."""
        self.outcome.did = self.outcome.did or did
        if self.now["phase"] == "recommendation":
            self.outcome.next = "recommend"
        elif self.now["phase"] != "qa":
            self._search("free", did)

    def _add_clue(self, text: str) -> None:
        now = self.now
        if text in now["clues"]:
            self._search("round", "that clue")
            return
        clues, limit = [*now["clues"], text], self._settings.conversation.max_clue_chars
        while len(clues) > 2 and sum(map(len, clues)) > limit:
            del clues[1]
        denied = [each for each in now["denied"] if not _words(each).search(text)]
        now.update(Memory(clues=clues, denied=denied, passed=[]))
        self._search("progress", "that clue")

    def _drop(self, text: str) -> bool:
        now, words = self.now, _words(text)
        if not any(map(words.search, now["clues"])):
            return False
        left = (re.sub(r"  +", " ", words.sub("", clue)).strip(" ,;") for clue in now["clues"])
        now.update(Memory(clues=[clue for clue in left if any(map(str.isalnum, clue))], passed=[]))
        return True

    def _forget(self, entry: str) -> None:
        now, (kind, _, name) = self.now, entry.partition(":")
        now["clues"] = [each for each in now["clues"] if entry_id("clue", each) != entry]
        now["denied"] = [each for each in now["denied"] if entry_id("denied", each) != entry]
        now["answers"] = [each for each in now["answers"] if f"answer:{each['question']}" != entry]
        if kind == "wish" and (request := now["recommending"].get("request")):
            wishes: Any = {key: value for key, value in request["wishes"].items() if key != name}
            self._request({**request, "wishes": wishes})
        if now == self.before:
            self.outcome.said.append(said.NOT_IN_FORCE)
        else:
            self._refill("removing that")

    def _confirm(self, film: str) -> None:
        now = self.now
        chosen = now["candidates"][self.shown.index(film)] if film in self.shown else None
        chosen = chosen or self._candidate(film)
        self._restore([film])
        now.update(Memory(phase="qa", confirmed=chosen, focus=film, questions=[]))
        self.outcome.did, self.outcome.next = f"confirming {label_of(chosen)}", None

    def _reject(self, films: list[str]) -> None:
        now = self.now
        did = f"turning down {said.some(self._labels(films))}"
        if now["confirmed"] and now["confirmed"]["film_id"] in films:
            phase: Any = "recommendation" if now["recommending"] else "refinement"
            now.update(Memory(phase=phase, confirmed=None, focus=None))
        if request := now["recommending"].get("request"):
            self._request({**request, "passed": [*request["passed"], *films][-_MOST_PASSED:]})
            self._refill(did)
            return
        now["rejected"] = [*dict.fromkeys([*now["rejected"], *films])]
        self._refill(did)
        if len(films) < len(self.shown) or len(films) == 1:
            self.outcome.said.append(said.rejected(self._labels(films)))
        if now["phase"] != "qa":
            # One film costs no round, but a list's worth of them does.
            now["singles"] += 1
            if len(films) > 1 or now["singles"] > self._settings.conversation.candidates_per_turn:
                self._search("round", did)

    def _restore(self, films: list[str]) -> None:
        now = self.now
        now["rejected"] = [each for each in now["rejected"] if each not in films]
        now["passed"] = [each for each in now["passed"] if each not in films]
        if request := now["recommending"].get("request"):
            self._request({**request, "passed": [f for f in request["passed"] if f not in films]})

    def _pass(self, films: list[str], did: str) -> None:
        now = self.now
        if request := now["recommending"].get("request"):
            self._request({**request, "passed": [*request["passed"], *films][-_MOST_PASSED:]})
            self.outcome.next, self.outcome.did = "recommend", self.outcome.did or did
        else:
            now["passed"] = [*now["passed"], *films]
            self._search("round", did)

    def _wish(self, wish: c.Wish) -> None:
        earlier = self.now["recommending"].get("request") if wish.goes_on else None
        self._request(
            Request(
                aim=wish.aim,
                like=wish.like,
                wishes=wish.wishes,
                passed=[*(earlier["passed"] if earlier else []), *wish.without],
                limit=wish.limit
                or (earlier["limit"] if earlier else self._settings.recommend.limit),
            )
        )
        self.outcome.next, self.outcome.did = "recommend", self.outcome.did or "that wish"

    def _request(self, request: Request) -> None:
        self.now["recommending"] = {**self.now["recommending"], "request": request}

    def _labels(self, films: list[str]) -> list[str]:
        return [label_of(self._candidate(film)) for film in films]


def _words(text: str) -> re.Pattern[str]:
    """With the article before them, which would be left hanging."""
    return re.compile(rf"(?i)(?<!\w)(?:(?:an?|the) )?{re.escape(text)}(?!\w)")
