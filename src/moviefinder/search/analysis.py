"""Text to terms: the one tokenising pass that every part of the search shares."""

import re
import string
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import Stemmer

from moviefinder.language.text import fold

TERM_SPACE = 2**30
"""Term ids are below this. Stems outside the vocabulary are hashed into the room above it."""

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")
_PHRASES = {
    "blackandwhite": r"black[ -]?(?:and|&|n|/)[ -]?white|b[&/]w\b",
    "scifi": r"sci[ -]fi|science[ -]fiction",
    "stopmotion": r"stop[ -]motion",
    "liveaction": r"live[ -]action",
    "highschool": r"high[ -]school",
    "spaceship": r"space[ -]?(?:ship|craft)s?",
    "wwii": r"world war (?:ii|2|two)\b|second world war|ww2",
    "wwi": r"world war (?:i|1|one)\b|first world war|ww1",
}
# The lookahead spares most positions a try of every phrase.
_PHRASE = re.compile(
    r"\b(?=[bfhlsw])(?:" + "|".join(f"(?P<{name}>{rule})" for name, rule in _PHRASES.items()) + ")"
)
_DECADE = re.compile(r"(19|20)?(\d)0'?s")
STOP_WORDS = frozenset(
    """a about after all also although am an and any are as at be because been before being but by
    can could did do does for from had has have having he her hers him his how however i if in into
    is it its me my no nor not of on or our she should so such than that the their them then there
    these they this those though thus to too until upon us very was we were what when where whether
    which while who whom whose why will with would you your don't didn't doesn't can't couldn't
    wasn't isn't won't wouldn't dont didnt doesnt cant im ive s t""".split()
)
# Plots are told in the present tense and memories in the past, which no suffix rule bridges.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """ate:eat eaten:eat became:become began:begin begun:begin bit:bite bitten:bite
    blew:blow blown:blow bought:buy broke:break broken:break brought:bring built:build burnt:burn
    came:come caught:catch children:child chose:choose chosen:choose drank:drink drew:draw
    driven:drive drove:drive dug:dig dying:die elves:elf fed:feed feet:foot fell:fall fallen:fall
    felt:feel fled:flee flew:fly flown:fly forgot:forget fought:fight found:find froze:freeze
    frozen:freeze gave:give given:give geese:goose goes:go gone:go went:go got:get grew:grow
    grown:grow heard:hear held:hold hid:hide hidden:hide hung:hang kept:keep knew:know knives:knife
    led:lead lost:lose made:make men:man met:meet mice:mouse paid:pay ran:run rode:ride sang:sing
    sank:sink sunk:sink sat:sit sent:send shrank:shrink shrunk:shrink slept:sleep sold:sell
    spoke:speak stole:steal stolen:steal stood:stand struck:strike swam:swim taken:take took:take
    taught:teach teeth:tooth thieves:thief threw:throw thrown:throw told:tell tore:tear wives:wife
    woke:wake woken:wake wolves:wolf women:woman won:win wore:wear worn:wear wrote:write
    mum:mom colour:color grey:gray neighbour:neighbor neighbours:neighbor aeroplane:airplane
    twenties:1920s thirties:1930s forties:1940s fifties:1950s sixties:1960s seventies:1970s
    eighties:1980s nineties:1990s""".split()
)
_local = threading.local()


def words(text: str) -> list[str]:
    return _WORD.findall(_PHRASE.sub(lambda found: str(found.lastgroup), fold(text)))


def plain_words(text: str) -> list[str]:
    """As they stand in the text, with no phrase made one word."""
    return _WORD.findall(fold(text))


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """The stem of a folded word; empty for a stop word."""
    if decade := _DECADE.fullmatch(word):
        return f"{decade[1] or ('20' if decade[2] in '01' else '19')}{decade[2]}0s"
    if word in STOP_WORDS or (word := word.partition("'")[0]) in STOP_WORDS:
        return ""
    if not hasattr(_local, "stemmer"):  # A stemmer must not be shared between threads.
        _local.stemmer = Stemmer.Stemmer("english", 0)
    return str(_local.stemmer.stemWord(_IRREGULAR.get(word, word)))


def stems(text: str) -> list[str]:
    return [found for word in words(text) if (found := stem(word))]


class Vocabulary:
    """Numbers the stems: the trained ones first, by falling frequency, and the rest by hash."""

    def __init__(self, known: Sequence[str]) -> None:
        self.stems = list(known)
        self._ids = {name: number for number, name in enumerate(known)}
        self.term = lru_cache(maxsize=2**17)(self._look_up)
        """The term of a folded word; -1 for a stop word."""

    def __len__(self) -> int:
        return len(self.stems)

    def terms(self, text: str) -> list[int]:
        return self.word_terms(words(text))

    def word_terms(self, folded: Iterable[str]) -> list[int]:
        return [term for term in map(self.term, folded) if term >= 0]

    def typed_terms(self, text: str) -> list[int]:
        """As `terms`, with the likeliest correction added after each unknown word."""
        terms = []
        for word in words(text):
            if (term := self.term(word)) >= 0:
                terms.append(term)
            if term >= len(self) and 4 <= len(word) <= 16 and word.isalpha():
                terms += self._correction(word)
        return terms

    def _look_up(self, word: str) -> int:
        name = stem(word)
        if not name:
            return -1
        if (known := self._ids.get(name)) is not None:
            return known
        return len(self) + zlib.crc32(name.encode(errors="replace")) % (TERM_SPACE - len(self))

    def _correction(self, word: str) -> list[int]:
        name = stem(word)
        # A typo can keep a suffix from being stripped, so the word's own edits are tried as well.
        near = [*_edits(name, string.ascii_lowercase), *map(stem, _edits(word, "e"))]
        return sorted({self._ids[edit] for edit in near if edit in self._ids and len(edit) > 3})[:1]


def _edits(word: str, letters: str) -> Iterator[str]:
    """The strings one slip away. People seldom get the first letter wrong."""
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]
