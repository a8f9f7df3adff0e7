"""How likely it is that two differently written titles name one film."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from moviefinder.language.title_keys import spelling, title_words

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
_SECOND_TITLE = re.compile(r"[,;:]\s+or\b[,:]?\s|\sor[,:]\s|\sor\s(?=\(|the \w+ \w+ \w)", re.I)
_OWNER = re.compile(r"(?!The |An? )[\w.]+ \w+['\u2019]s (.+ .+)|(?:Disney|Marvel)['\u2019]?s (.+)")
_SEQUEL_WORDS = frozenset(
    "return revenge son daughter bride rise dawn war battle conquest escape kingdom beneath beyond "
    "before after another more new next back still making curse".split()
)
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
    def spelling(self) -> str:
        return spelling(self.text)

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
    if_expected: float = 0.0
    """Added for a film that the writer is likely to mean: a famous one, or one on a short list."""


SAME = Kind("the same title", 1, 1, 1)
_WORDING = Kind("the same title but for small words", 0.95, 0.84, 0.9, 0.04)
_SPELLING = Kind("another spelling", 0.94, 0.88, 0.88, 0.04)
_NUMBER_LEFT_OUT = Kind("the same subtitle", 0.93, 0.88, 0.88, 0.04)
_TYPO = Kind("a slip in the spelling", 0.9, 0.82, 0.86, 0.07)
_SHORTENED = Kind("a shorter form of the title", 0.9, 0.82, 0.86, 0.05)
NO_SUBTITLE = Kind("the title without its subtitle", 0.9, 0.82, 0.86, 0.05)
_SUBTITLE_ONLY = Kind("the subtitle alone", 0.89, 0.8, 0.83, 0.06)
_MOST_WORDS = Kind("most of the title's words", 0.88, 0.78, 0.8, 0.06)
_CLOSE_WORD = Kind("a word of a long title differs slightly", 0.87, 0.77, 0.77, 0.09)
# A famous title with a subtitle that the catalogue lacks is most often a spin-off's.
_SUBTITLE_ADDED = Kind("the title with a subtitle, which may be a sequel's", 0.86, 0.7, 0.7, -0.06)
_SERIES_ADDED = Kind("the title after another name", 0.88, 0.72, 0.72, 0.06)
_LONG_ALIKE = Kind("a long title that is much the same", 0.86, 0.72, 0.72)
_SHORT_TYPO = Kind("a slip, or another short title", 0.8, 0.72, 0.76, 0.1)
_OTHER_WORD = Kind("a word differs slightly", 0.78, 0.68, 0.7)
_OPENING = Kind("the start of the title", 0.76, 0.62, 0.66, 0.06)
_SOME_WORDS = Kind("a part of the title", 0.72, 0.58, 0.62)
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
    *,
    expected: bool = True,
) -> Likeness:
    """`is_word` tells real words, which are seldom slips: "Godmother" is not "Godfather"."""
    kind = _kind(typed, known, is_word)
    confidence, reason = kind.no_year, kind.reason
    if years[0] and years[1]:
        gap = abs(years[0] - years[1])
        confidence = kind.next_year if gap else kind.same_year
        if gap > 1:
            # Databases can differ by a festival run, but short titles are shared by many films.
            is_long = len(known.core) > 2 and len(known.core_key) > 15
            confidence *= 0.86 if gap <= 3 and is_long else 0.75 if gap <= 5 else 0.5
            reason = f"{reason}, but {gap} years apart"
    elif years[0]:
        confidence = kind.next_year
    return Likeness(round(confidence + kind.if_expected * expected, 3), kind, reason)


def allowed_slips(length: int) -> int:
    return 0 if length < 4 else 1 if length < 9 else 2 if length < 16 else 3


def _kind(typed: Name, known: Name, is_word: Callable[[str], bool]) -> Kind:
    if typed.key == known.key:
        return SAME
    if typed.core_key == known.core_key:
        return _WORDING
    if typed.core_key == known.short_key or known.core_key == typed.short_key:
        return _SHORTENED
    if part := _part_of_known(typed, known, is_word) or _part_of_typed(typed, known):
        return part
    if typed.numbers != known.numbers and not _misspells_number(typed, known):
        return _SEQUEL
    return _slip(typed, known, is_word) or _shared_words(typed, known)


def _misspells_number(typed: Name, known: Name) -> bool:
    """As in "Twleve Monkeys"."""
    return (
        not typed.numbers
        and OSA.distance(typed.spelling, known.spelling) == 1
        and (len(typed.words) == len(known.words) and not any(map(str.isdecimal, known.text)))
    )


def _part_of_known(typed: Name, known: Name, is_word: Callable[[str], bool]) -> Kind | None:
    for head, tail in known.halves:
        if typed.core_key == head.core_key or (
            typed.numbers == head.numbers
            and len(head.key) > 8
            and _slip(typed, head, is_word) in (_TYPO, _SPELLING)
        ):
            return _SEQUEL if _is_numbered(tail) else NO_SUBTITLE
        if typed.core_key == tail.core_key:
            # "El Camino: A Breaking Bad Movie" is not called "Breaking Bad".
            is_name = len(tail.core) > 1 and tail.core[-1] == tail.words[-1]
            return _SUBTITLE_ONLY if is_name else _SOME_WORDS
        if typed.core_key == _without_number(head, tail):
            return _NUMBER_LEFT_OUT
    return None


def _part_of_typed(typed: Name, known: Name) -> Kind | None:
    for head, tail in typed.halves:
        if known.core_key == _without_number(head, tail):
            return _NUMBER_LEFT_OUT
        if known.core_key == tail.core_key:
            return {1: _SOME_WORDS, 2: _SERIES_ADDED}.get(len(tail.core), _SHORTENED)
        if known.core_key == head.core_key:
            if _is_numbered(tail):
                return _SEQUEL
            if len(head.core) > 1 and re.fullmatch("[2-9]", head.core[-1]):
                return _SHORTENED
            return _SUBTITLE_ADDED if len(head.key) > 5 else _SOME_WORDS
    return None


def _without_number(head: Name, tail: Name) -> str | None:
    words = [word for word in head.core if not word.isdecimal()]
    return "".join(words + tail.core) if words and not tail.numbers else None


def _is_numbered(subtitle: Name) -> bool:
    """Whether the subtitle marks a later part: "Part Two", "Episode V - ..."."""
    opening = " ".join(subtitle.words[:2])
    return bool(re.match(r"(?:(?:part|pt|vol|volume|chapter|episode) )?(?:[2-9]|2nd)\b", opening))


def _slip(typed: Name, known: Name, is_word: Callable[[str], bool]) -> Kind | None:
    forms = [(typed.key, known.key), (typed.core_key, known.core_key)]
    forms.append((typed.spelling, known.spelling))
    edits, first, second = min((OSA.distance(*pair, score_cutoff=4), *pair) for pair in forms)
    if edits > 4:
        return None
    length = min(len(known.key), len(second))
    strange = [word for word in typed.words if word not in known.words and word not in SMALL_WORDS]
    if not strange:
        return None
    real = all(map(is_word, strange))
    # "Aliens" follows "Alien", and "Predators" "Predator".
    if first.rstrip("s") == second.rstrip("s") and len(known.core) == 1:
        return _OTHER_WORD
    if not real and length > 5 and _sound(first) == _sound(second):
        return _SPELLING
    if edits > allowed_slips(max(len(first), len(second))):
        return None
    if real:
        return _CLOSE_WORD if edits == 1 and len(known.core) > 1 and length > 8 else _OTHER_WORD
    if length >= 7 * edits:
        return _TYPO
    swapped = sorted(first) == sorted(second)
    return _SHORT_TYPO if length + swapped > 4 * edits else _OTHER_WORD


def _shared_words(typed: Name, known: Name) -> Kind:
    mine, theirs = set(typed.core), set(known.core)
    shared, differing = len(mine & theirs), mine ^ theirs
    # A word more at the end can make a sequel: "The Dark Knight Rises".
    inside = not differing & {typed.core[-1], known.core[-1]} if mine and theirs else False
    if shared > 2 and len(differing) <= 1 and inside and not differing & _SEQUEL_WORDS:
        return _MOST_WORDS
    score = 0.8 * Indel.normalized_similarity(typed.core_key, known.core_key)
    if score >= 0.64 and len(known.core_key) > 20 and not differing & _SEQUEL_WORDS:
        return _LONG_ALIKE
    if typed.core == known.core[: len(typed.core)] and len(typed.core_key) > 6:
        return _OPENING
    if shared >= max(len(differing), 1) and (mine <= theirs or (theirs <= mine and shared > 1)):
        return _SOME_WORDS
    reason = "the titles are only partly alike" if score > 0.4 else "the titles differ"
    return Kind(reason, score, score * 0.85, score * 0.9)


def _sound(key: str) -> str:
    """One form for British and American spellings, and for the ways of romanising a word."""
    for letters, plain in _SOUNDS:
        key = key.replace(letters, plain)
    return _DOUBLES.sub(r"\1", _BREATH.sub("", key))
