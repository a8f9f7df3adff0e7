"""The model-written messages: their markup, and the variations of them that training sees."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from moviefinder.understanding.tagger import FILLER, NO_SENSE, SCENES

PHASES = dict(zip(("start", "list", "film", "recs", "ended"), SCENES, strict=True))
_PIECE = re.compile(r"\[([a-z.]+) |([\]{}<>])|([^\[\]{}<>]+)")
_SENSE = re.compile(r"~([a-z.]+) ([^~]+)~")
# Opens a line in which every sense is marked, so that an unmarked word is known to have none.
_SENSED = "\0"
_PLACES = ("1 2 3 4 5", "first second third fourth fifth", "1st 2nd 3rd 4th 5th")
# The meaning of these depends on the scene; the rest are now and then seen out of theirs.
_BY_SCENE = re.compile(r"\[(?:clue|describe|watch|wish|remark|title|deny|fix|ask\.|confirm|help)")
_OPTIONS = (
    "before 1970|1970s|1980s|1990s|2000s|2010s|2020s|80s|90s|horror|science fiction|fantasy|comedy"
    "|action|thriller|drama|French|Japanese|Spanish|German|Italian|Korean|Indian|Nordic|Chinese"
)


@dataclass
class Sample:
    """A message with, for each character, the acts that it may have, its part and its mark."""

    phase: str
    text: str = ""
    acts: list[tuple[str, ...]] = field(default_factory=list)
    parts: list[int | None] = field(default_factory=list)
    marks: list[tuple[str, int] | None] = field(default_factory=list)
    """The kind and the number of the mark; None, as in `parts`, where that is not known."""
    senses: list[str | None] = field(default_factory=list)
    needed: tuple[str, ...] = ()
    """Some word must have one of these acts."""
    titles: list[str] = field(default_factory=list)

    def add(self, text, acts, part=None, mark=None, sense=None):
        self.text += text
        self.acts += [acts] * len(text)
        self.parts += [part] * len(text)
        self.marks += [mark] * len(text)
        self.senses += [sense] * len(text)
        return self


def read_lines(folder: Path) -> list[tuple[list[str], str]]:
    lines = []
    for path in sorted(folder.glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            scenes, _, markup = line.partition(" | ")
            phases = SCENES if "any" in scenes else [PHASES[name] for name in scenes.split(",")]
            lines.append((list(phases), _SENSED * path.name.startswith("wishes-") + markup))
    return lines


def _pieces(markup: str, plain: str | None):
    """Each opening of a part, each sign, and each run of words with its sense."""
    for opened, sign, words in _PIECE.findall(markup.removeprefix(_SENSED)):
        before, *rest = _SENSE.split(words)
        yield opened, sign, before, plain
        for sense, inside, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            yield "", "", inside, sense
            yield "", "", after, plain


def acts_of(lines) -> list[str]:
    return [FILLER, *sorted({a for _, markup in lines for a in re.findall(r"\[(\S+) ", markup)})]


def senses_of(lines) -> list[str]:
    return [NO_SENSE, *sorted({s for _, markup in lines for s, _ in _SENSE.findall(markup)})]


class Writer:
    """Fills in the slots, and types the message as people do."""

    def __init__(self, films, plots: list[str], subjects: list[str], chance: random.Random) -> None:
        self._subjects = subjects
        self._films, self._plots, self.chance = films, plots, chance
        self._people = [name for f in films[:3000] for name in (*f.directors[:1], *f.cast[:3])]
        self._titles_with = defaultdict(list)
        for film in films[:30_000]:
            for word in film.title.lower().split():
                self._titles_with[word.removesuffix("s")].append(film.title)

    def varied(self, lines) -> list[Sample]:
        chance, samples = self.chance, []
        short = [line for line in lines if len(line[1]) < 50]
        for phases, markup in lines:
            phase = chance.choice(phases)
            if chance.random() < 0.1 and not _BY_SCENE.search(markup):
                phase = chance.choice(SCENES)
            others, more = chance.choice(short)
            is_loose = not _BY_SCENE.search(more) and _SENSED not in markup + more
            if chance.random() < 0.2 and phase in others and is_loose:
                markup = chance.choice([". ", ", ", "! ", "\n"]).join(
                    chance.sample([markup.rstrip(".,!"), more.rstrip(".,!")], 2)
                )
            samples.append(self.written(phase, markup))
        return samples

    def lettered(self) -> str:
        """Answers in the form that the reply suggests."""
        chance, said = self.chance, []
        form = chance.choice(["<{}>. {}", "<{}> {}", "<{}>: {}", "<{}>) {}", "<{}> - {}"])
        for label in chance.choice(["AB", "AB", "AB", "A", "B"]):
            act, words = chance.choice(
                [("yes", "yes"), ("no", "no"), ("unsure", "not sure")] * 2
                + [("option", chance.choice(_OPTIONS.split("|")))] * 3
            )
            said.append(f"[{act} {form.format(label, words)}]")
        opening = chance.choice(["", "[none None of these]. ", "[none none of those], "])
        return opening + chance.choice([". ", ", ", " "]).join(said)

    def written(self, phase: str, markup: str) -> Sample:
        chance, sample = self.chance, Sample(phase)
        is_lower, is_bare = chance.random() < 0.35, chance.random() < 0.2
        slips = 0.12 if chance.random() < 0.15 else 0
        act, part, mark = FILLER, 0, ("none", 0)
        plain = NO_SENSE if _SENSED in markup else None
        for number, (opened, sign, words, sense) in enumerate(_pieces(markup, plain)):
            if opened or sign == "]":
                act, part = opened or FILLER, part + 1
            elif sign:
                mark = ({"{": "film", "<": "thing"}.get(sign, "none"), number)
            else:
                words = self._replaced(words) if mark[0] == "film" else words
                if sense in ("about", "not.about") and chance.random() < 0.3:
                    words = chance.choice(self._subjects)
                words = re.sub(r"\$[STAP]", lambda slot: self._filled(slot[0], sample), words)
                if is_bare:
                    words = re.sub(r"[.,!?;:]+(?= |$)|'", "", words)
                words = re.sub(r"[a-z]{4,}", lambda word: self._typed(word[0], slips), words)
                sample.add(words.lower() if is_lower else words, (act,), part, mark, sense)
        if chance.random() < 0.15 and sample.text[-1:].isalnum():
            sample.add(chance.choice(".!."), (FILLER,), part + 1, ("none", 0))
        return self.staged(sample)

    def staged(self, sample: Sample) -> Sample:
        """A search's results often have the message's words in their titles."""
        if sample.phase != "discovery":
            told = [
                word[0].lower()
                for word in re.finditer(r"\w{3,}|\d", sample.text)
                if (sample.marks[word.start()] or ("none",))[0] != "film"
            ]
            for word in self.chance.sample(told, min(len(told), self.chance.choice([0, 0, 1, 2]))):
                if titles := self._titles_with.get(word.removesuffix("s")):
                    sample.titles.append(self.chance.choice(titles))
        return sample

    def _replaced(self, words: str) -> str:
        for places in map(str.split, _PLACES):
            if self.chance.random() < 0.5 and sum(w in places for w in words.split()) == 1:
                other = self.chance.choice(places)
                return " ".join(other if word in places else word for word in words.split())
        return words

    def _filled(self, slot: str, sample: Sample) -> str:
        chance = self.chance
        if slot == "$P":
            return chance.choice(self._plots)
        if slot == "$A":
            name = chance.choice(self._people)
            return name.split()[-1] if chance.random() < 0.2 else name
        film = self._films[int(len(self._films) * chance.random() ** 8 * 0.4)]
        title, luck = film.title, chance.random()
        if slot == "$S" or chance.random() < 0.05:
            sample.titles.append(title)
        if luck < 0.12:
            title = chance.choice(re.split(r": | and the | & ", title)).removeprefix("The ")
        elif luck < 0.18 and slot == "$S":
            title = " ".join(title.split()[-2:])
        elif luck > 0.88 and film.year:
            title = chance.choice([film.label, film.label, f"{title} {film.year}"])
        return title.lower() if chance.random() < 0.25 else title

    def _typed(self, word: str, slips: float) -> str:
        if self.chance.random() >= slips:
            return word
        at = self.chance.randrange(1, len(word) - 1)
        before, letter, after = word[:at], word[at], word[at + 1 :]
        return before + self.chance.choice(
            [after, letter * 2 + after, after[0] + letter + after[1:]]
        )
