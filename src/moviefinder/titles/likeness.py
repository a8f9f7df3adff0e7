"""How likely it is that two differently written titles name one film."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from moviefinder.titles.normalise import title_words

SMALL_WORDS = frozenset("the a an and of n la le les l el il los las der die das".split())
_SHORT_FORMS = {"doctor": "dr", "mister": "mr", "versus": "vs", "v": "vs", "saint": "st"}
_SHORT_FORMS |= {
    "brothers": "bros",
    "junior": "jr",
    "okay": "ok",
    "till": "til",
    "xmas": "christmas",
}
_SUBTITLE = re.compile(r"\s*:\s+|\s+[-\u2013\u2014]+\s+|(?<=\w)\.{3}\s+|\s+\(|:(?=[A-Z])")
_SECOND_TITLE = re.compile(r"[,;:]\s+or\b[,:]?\s|\sor[,:]\s|\sor\s\(", re.I)
_OWNER = re.compile(r"(?:[\w.]+ ){1,2}\w+['\u2019]s (.+)|(?:Disney|Marvel|Pixar)['\u2019]?s (.+)")
_SOUNDS = (("ee", "i"), ("oo", "u"), ("our", "or"), ("ph", "f"), ("y", "i"), ("w", "v"), ("z", "s"))
_DOUBLES = re.compile(r"([a-z])\1+")
_BREATH = re.compile(r"(?<=[bdgkt])h")


class Name:
    """A title, taken apart as far as a comparison needs."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = title_words(text)
        self.key = "".join(self.words) or text

    @cached_property
    def core(self) -> list[str]:
        """The words that people keep: "Kill Bill: Vol. 1" is "kill bill"."""
        words = [_SHORT_FORMS.get(w, w) for w in self.words if w not in SMALL_WORDS] or self.words
        while len(words) > 1 and words[-1] in ("1", "i", "movie", "film"):
            words = words[:-1]
        return words

    @cached_property
    def core_key(self) -> str:
        return "".join(self.core) or self.key

    @cached_property
    def numbers(self) -> list[str]:
        return re.findall(r"\d+", " ".join(self.core))

    @cached_property
    def halves(self) -> list[tuple["Name", "Name"]]:
        """Each way to part it into a title and a subtitle."""
        cuts = [*_SECOND_TITLE.finditer(self.text), *_SUBTITLE.finditer(self.text)][:4]
        pairs = [(Name(self.text[: cut.start()]), Name(self.text[cut.end() :])) for cut in cuts]
        return [(head, tail) for head, tail in pairs if head.words and tail.words]

    @cached_property
    def short_key(self) -> str | None:
        """The key without an owner ("Bram Stoker's") or a second title ("or: How I...")."""
        if cut := _SECOND_TITLE.search(self.text):
            return Name(self.text[: cut.start()]).core_key
        owned = _OWNER.fullmatch(self.text)
        return Name(owned[1] or owned[2]).core_key if owned else None


class Kind(NamedTuple):
    """A kind of difference, and the confidence that it leaves for each state of the years."""

    reason: str
    same_year: float
    next_year: float
    no_year: float


SAME = Kind("the same title", 1, 1, 1)
_WORDING = Kind("the same title but for small words", 0.97, 0.93, 0.92)
_SPELLING = Kind("another spelling", 0.96, 0.92, 0.9)
_TYPO = Kind("a slip in the spelling", 0.95, 0.89, 0.89)
_NUMBER_LEFT_OUT = Kind("the same subtitle", 0.95, 0.9, 0.9)
_SHORTENED = Kind("a shorter form of the title", 0.94, 0.88, 0.87)
NO_SUBTITLE = Kind("the title without its subtitle", 0.93, 0.86, 0.87)
_SUBTITLE_ONLY = Kind("the subtitle alone", 0.92, 0.86, 0.86)
_SERIES_ADDED = Kind("the title after the name of a series", 0.91, 0.86, 0.8)
_SUBTITLE_ADDED = Kind("the title with a subtitle, which may be a sequel's", 0.89, 0.7, 0.65)
_WORDS_MISSING = Kind("most of the title's words", 0.88, 0.8, 0.86)
_OTHER_WORD = Kind("a word differs slightly", 0.87, 0.8, 0.75)
_DOUBTFUL = Kind("a part of the title", 0.75, 0.68, 0.65)
_SEQUEL = Kind("the numbers differ, as between a film and its sequel", 0.3, 0.3, 0.3)


class Likeness(NamedTuple):
    confidence: float
    kind: Kind
    reason: str

    @property
    def ruled_out(self) -> bool:
        return self.kind is _SEQUEL


def likeness(
    typed: Name,
    known: Name,
    years: tuple[int | None, int | None] = (None, None),
    is_word: Callable[[str], bool] = lambda _: False,
) -> Likeness:
    """`is_word` tells real words, which are seldom slips: "Godmother" is not "Godfather"."""
    kind = _kind(typed, known, is_word)
    if years[0] is None or years[1] is None:
        return Likeness(kind.no_year, kind, kind.reason)
    gap = abs(years[0] - years[1])
    if gap <= 1:
        return Likeness(kind.next_year if gap else kind.same_year, kind, kind.reason)
    share = 0.86 if gap == 2 else 0.7 if gap <= 5 else 0.5
    return Likeness(kind.next_year * share, kind, f"{kind.reason}, but {gap} years apart")


def allowed_slips(length: int) -> int:
    return 0 if length < 4 else 1 if length < 9 else 2 if length < 16 else 3


def _kind(typed: Name, known: Name, is_word: Callable[[str], bool]) -> Kind:
    if typed.key == known.key:
        return SAME
    if typed.core_key == known.core_key:
        return _WORDING
    if typed.core_key == known.short_key or known.core_key == typed.short_key:
        return _SHORTENED
    if part := _part(typed, known, is_word):
        return part
    if typed.numbers != known.numbers and not _spelled_out(typed, known):
        return _SEQUEL
    if slip := _slip(typed, known, is_word):
        return slip
    mine, theirs = set(typed.core), set(known.core)
    if mine == theirs and len(mine) > 2:
        return _WORDS_MISSING
    if mine < theirs and len(mine) > 2 and len(theirs - mine) == 1 and known.core[-1] in mine:
        return _WORDS_MISSING
    if (mine < theirs or theirs < mine) and len(mine & theirs) * 2 >= len(mine | theirs):
        return _DOUBTFUL
    score = round(0.8 * Indel.normalized_similarity(typed.core_key, known.core_key), 3)
    return Kind(
        "the titles are only partly alike" if score > 0.4 else "the titles differ", *[score] * 3
    )


def _spelled_out(typed: Name, known: Name) -> bool:
    """Whether a number on one side is a misspelt word on the other: "Twleve Monkeys"."""
    return len(typed.core) == len(known.core) and not typed.numbers and typed.core[0].isalpha()


def _part(typed: Name, known: Name, is_word: Callable[[str], bool]) -> Kind | None:
    for head, tail in known.halves:
        if _is(typed, head, is_word):
            return _SEQUEL if _is_numbered(tail) else NO_SUBTITLE
        if typed.core_key == tail.core_key:
            return _SUBTITLE_ONLY if len(tail.core) > 1 else _DOUBTFUL
        unnumbered = [word for word in head.core if not word.isdecimal()]
        if unnumbered and typed.core_key == "".join(unnumbered + tail.core):
            return _NUMBER_LEFT_OUT
    for head, tail in typed.halves:
        unnumbered = [word for word in head.core if not word.isdecimal()]
        if unnumbered and known.core_key == "".join(unnumbered + tail.core):
            return _NUMBER_LEFT_OUT if len(tail.core) > 0 else None
        if known.core_key == tail.core_key:
            return _SHORTENED if len(tail.core) > 2 else _SERIES_ADDED
        if known.core_key == head.core_key:
            if _is_numbered(tail):
                return _SEQUEL
            return _SHORTENED if len(head.core) > 1 and _ends_in_part(head) else _SUBTITLE_ADDED
    return None


def _is(typed: Name, known: Name, is_word: Callable[[str], bool]) -> bool:
    if typed.core_key == known.core_key:
        return True
    return typed.numbers == known.numbers and _slip(typed, known, is_word) in (_TYPO, _SPELLING)


def _ends_in_part(name: Name) -> bool:
    return name.core[-1].isdecimal() and 1 < int(name.core[-1][:4]) < 10


def _is_numbered(subtitle: Name) -> bool:
    """Whether the subtitle marks a later part: "Part Two", "Episode V - ..."."""
    opening = " ".join(subtitle.words[:2])
    return bool(re.match(r"(?:(?:part|pt|vol|volume|chapter|episode) )?(?:[2-9]|2nd)\b", opening))


def _slip(typed: Name, known: Name, is_word: Callable[[str], bool]) -> Kind | None:
    first, second = typed.key, known.key
    edits = OSA.distance(first, second, score_cutoff=4)
    if (fewer := OSA.distance(typed.core_key, known.core_key, score_cutoff=4)) < edits:
        first, second, edits = typed.core_key, known.core_key, fewer
    if edits > 4:
        return None
    strange = [word for word in typed.words if word not in known.words and word not in SMALL_WORDS]
    real = bool(strange) and all(map(is_word, strange))
    # "Aliens" follows "Alien", and "Predators" "Predator".
    plural = first.rstrip("s") == second.rstrip("s") and len(typed.core) < 3
    if not plural and not real and len(first) > 5 and _sound(first) == _sound(second):
        return _SPELLING
    if edits > allowed_slips(max(len(first), len(second))):
        return None
    if len(second) < 6 and sorted(first) != sorted(second):
        return _DOUBTFUL if real or plural else _OTHER_WORD
    if plural or real:
        return _OTHER_WORD if edits == 1 or len(first) > 20 else _DOUBTFUL
    return _TYPO if edits == 1 or len(first) >= 7 * edits else _OTHER_WORD


def _sound(key: str) -> str:
    """One form for British and American spellings, and for the ways of romanising a word."""
    for letters, plain in _SOUNDS:
        key = key.replace(letters, plain)
    return _DOUBLES.sub(r"\1", _BREATH.sub("", key))
