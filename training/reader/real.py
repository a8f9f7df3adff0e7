"""Real people's messages. They are labelled only as wholes, so each word may have several acts."""

import re
import zlib
from pathlib import Path

from moviefinder.language.text import sentences
from moviefinder.understanding.tagger import FILLER
from training.examples import read_rows
from training.reader.labelled import Sample, Writer

_ASKS = ("watch", "like", "trending", "mine", "maker")
_TALK = (FILLER, "hello", "thanks", "bye", "remark")
_TASTES = ("liked", "disliked", "seen", "unseen", "want", "avoid")
_DETAILS = ("clue", "deny", "describe", "tv")
_GOING_ON = (
    "and|and then|also|oh and|plus|And|Also,|there was|there's|There was also|I think|later|then"
    "|at some point|at one point|I also remember|in one scene|maybe|oh, and I think|near the end"
).split("|")
# ReDial's acts: those that each allows, of which the requests need one.
_REDIAL = {
    **dict.fromkeys(("IQU", "REF", "STO"), (*_ASKS, "wish", *_TASTES)),
    **dict.fromkeys(("CRI-A", "CRI-F", "CRI-C", "PRO", "ANS"), (*_ASKS, "wish", *_TASTES, "yes")),
    "ACC": ("confirm", "maybe", "yes", *_TASTES),
    "REJ": ("reject", "none", "no", "more", *_TASTES),
    "SEE": ("yes", *_TASTES),
    "OTH": (),
}


def is_held_out(text: str) -> bool:
    """A fifth of the real messages is kept for the benchmark."""
    return zlib.crc32(text.encode()) % 5 == 0


def first_requests(path: Path) -> list[str]:
    turns = (turn for row in read_rows(path, "turns") for turn in row["turns"])
    return [turn["text"] for turn in turns if "IQU" in turn["acts"]]


def typed_descriptions(path: Path) -> list[str]:
    return [" ".join(row["words"]) for row in read_rows(path, "words")]


class RealMessages:
    def __init__(self, posts: Path, redial: Path, mit: Path) -> None:
        self._posts = [row["text"] for row in read_rows(posts, "text")]
        self._typed = [text for text in typed_descriptions(mit) if not is_held_out(text)]
        self._turns = [
            turn
            for row in read_rows(redial, "turns")
            for turn in row["turns"]
            if turn["role"] == "seeker" and _REDIAL.keys() >= {*turn["acts"]}
            if not is_held_out(turn["text"])
        ]

    def drawn(self, writer: Writer, descriptions: list[str]) -> list[Sample]:
        chance, samples = writer.chance, []
        phases = ["discovery"] * 2 + ["qa"] * 3 + ["recommendation", "ended", "refinement"]
        for text in (*chance.sample(self._typed, 1100), *chance.sample(descriptions, 500)):
            phase = chance.choice(phases)
            acts = ("describe", "clue") if phase in ("refinement", "ended") else ("describe",)
            samples.append(Sample(phase).add(text, acts, 0, ("none", 0)))
        for text in chance.sample(descriptions, 350):
            text = f"{chance.choice(_GOING_ON)} {text[0].lower()}{text[1:]}"
            phase = chance.choice(["refinement"] * 3 + ["ended"])
            samples.append(Sample(phase).add(text, ("clue",), 0, ("none", 0)))
        for post in chance.sample(self._posts, 330):
            text = re.sub(r"\[.*?\]", "", post).strip() if chance.random() < 0.5 else post
            text = " ".join(sentences(text)[: chance.choice([1, 2, 3, 99])])
            acts = ("describe", "tv", "hello", "thanks")
            samples.append(Sample(chance.choice(phases), needed=acts[:2]).add(text, acts))
        for post in chance.sample(self._posts, 700):
            if middle := sentences(post)[2:-1]:
                is_answer = chance.random() < 0.2
                opening = f"{writer.lettered()}. " if is_answer else ""
                sample = writer.written("refinement", opening)
                sample.needed = _DETAILS
                at = chance.randrange(len(middle))
                text = " ".join(middle[at : at + chance.choice([1, 1, 2])])
                samples.append(sample.add(text, (*_DETAILS, FILLER, "remark", "fix")))
        for turn in self._turns:
            acts = (*_TALK, *(act for name in turn["acts"] for act in _REDIAL[name]))
            if "IQU" in turn["acts"]:
                for phase in ("discovery", chance.choice(phases)):
                    samples.append(Sample(phase, needed=_ASKS).add(turn["text"], acts))
            elif chance.random() < 0.4:
                samples.append(Sample("recommendation").add(turn["text"], acts))
        return [writer.staged(sample) for sample in samples]
