"""How likely it is that two differently written titles name one film."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from moviefinder.language.title_keys import spelling, title_words
from moviefinder.settings.advanced import TitleTuning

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
    """A kind of difference."""

    setting: str
    """Its name in `advanced.titles.likeness`."""
    reason: str
    scale: float = 1


SAME = Kind("same", "the same title")
_WORDING = Kind("wording", "the same title but for small words")
_SPELLING = Kind("spelling", "another spelling")
_NUMBER_LEFT_OUT = Kind("number_left_out", "the same subtitle")
_TYPO = Kind("typo", "a slip in the spelling")
_SHORTENED = Kind("shortened", "a shorter form of the title")
NO_SUBTITLE = Kind("no_subtitle", "the title without its subtitle")
_SUBTITLE_ONLY = Kind("subtitle_only", "the subtitle alone")
_MOST_WORDS = Kind("most_words", "most of the title's words")
_CLOSE_WORD = Kind("close_word", "a word of a long title differs slightly")
_SUBTITLE_ADDED = Kind("subtitle_added", "the title with a subtitle, which may be a sequel's")
_SERIES_ADDED = Kind("series_added", "the title after another name")
_LONG_ALIKE = Kind("long_alike", "a long title that is much the same")
_SHORT_TYPO = Kind("short_typo", "a slip, or another short title")
_OTHER_WORD = Kind("other_word", "a word differs slightly")
_OPENING = Kind("opening", "the start of the title")
_SOME_WORDS = Kind("some_words", "a part of the title")
_SEQUEL = Kind("sequel", "the numbers differ, as between a film and its sequel")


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
    tuning: TitleTuning,
    years: tuple[int | None, int | None] = (None, None),
    is_word: Callable[[str], bool] = lambda _: False,
    *,
    expected: bool = True,
) -> Likeness:
    """`is_word` tells real words, which are seldom slips: "Godmother" is not "Godfather"."""
    kind = _kind(typed, known, is_word)
    same_year, next_year, confidence, if_expected = getattr(tuning.likeness, kind.setting)
    reason = kind.reason
    if years[0] and years[1]:
        gap = abs(years[0] - years[1])
        confidence = next_year if gap else same_year
        if gap > 1:
            # Databases can differ by a festival run, but short titles are shared by many films.
            is_long = len(known.core) > 2 and len(known.core_key) > 15
            confidence *= tuning.years_apart[0 if gap <= 3 and is_long else 1 if gap <= 5 else 2]
            reason = f"{reason}, but {gap} years apart"
    elif years[0]:
        confidence = next_year
    return Likeness(round(confidence * kind.scale + if_expected * expected, 3), kind, reason)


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
    return Kind("partly", reason, score)


def _sound(key: str) -> str:
    """One form for British and American spellings, and for the ways of romanising a word."""
    for letters, plain in _SOUNDS:
        key = key.replace(letters, plain)
    return _DOUBLES.sub(r"\1", _BREATH.sub("", key))
