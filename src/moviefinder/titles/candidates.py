"""Find, among many titles, the few that a typed one could mean."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from moviefinder.language.title_keys import title_words
from moviefinder.titles.likeness import SMALL_WORDS, Name, allowed_slips

Encode = Callable[[Sequence[str]], NDArray[np.float32]]

_PER_SEARCH = 8
_REAL_WORD_TITLES = 2  # A word is taken for a real one once this many titles use it.
_MEANING_TITLES = 20_000  # Vectors are made for the first titles only, to bound time and memory.


class Candidates:
    """Titles searchable by spelling, by words and by meaning. Give the best known first."""

    def __init__(self, titles: Sequence[str], years: Sequence[int | None]) -> None:
        self.titles = titles
        self._years = np.array([year or 0 for year in years], np.int16)
        self._keys = []
        postings = defaultdict(list)
        for position, title in enumerate(titles):
            words = title_words(title)
            self._keys.append("".join(words))
            for word in set(words):
                postings[word].append(position)
        counts = np.fromiter(map(len, postings.values()), np.int64, len(postings))
        self._starts = np.concatenate([[0], counts.cumsum()])
        self._word_numbers = {word: number for number, word in enumerate(postings)}
        self._postings = np.fromiter((p for found in postings.values() for p in found), np.int32)
        self._rarity = np.log1p(len(titles) / np.maximum(counts, 1))
        self._weights = np.bincount(self._postings, self._rarity.repeat(counts), len(titles))
        self._letters = _letter_sets(self._keys)
        self._vectors: NDArray[np.float32] | None = None

    def is_word(self, word: str) -> bool:
        return len(self._having(word)) >= _REAL_WORD_TITLES

    def near(self, name: Name, year: int | None) -> set[int]:
        """Positions of titles that are spelled much alike or share rare words."""
        return {*self._by_spelling(name, year), *self._by_words(name, year)}

    def by_meaning(self, title: str, encode: Encode) -> list[tuple[int, float]]:
        """The nearest titles by word vectors, each with its cosine."""
        if not self.titles:
            return []
        if self._vectors is None:
            self._vectors = encode(self.titles[:_MEANING_TITLES])
        cosines = self._vectors @ encode([title])[0]
        return [(int(at), float(cosines[at])) for at in np.argsort(-cosines)[:_PER_SEARCH]]

    def _by_spelling(self, name: Name, year: int | None) -> list[int]:
        edits = allowed_slips(len(name.key) + 1)
        # An edit takes at most one member from a title's set of letters, and adds at most one.
        letters = _letter_sets([name.key])
        close = np.flatnonzero(np.bitwise_count(self._letters ^ letters) <= 2 * edits)
        close = close[self._in_time(close, year)].tolist()
        keys = [self._keys[position] for position in close]
        found = process.extract(
            name.key, keys, scorer=OSA.distance, score_cutoff=edits + 1, limit=_PER_SEARCH
        )
        return [close[at] for _, _, at in found]

    def _by_words(self, name: Name, year: int | None) -> list[int]:
        words = {*name.core, *name.words} - SMALL_WORDS
        if not (words := {word for word in words if word in self._word_numbers}):
            return []
        lists = [self._having(word) for word in sorted(words)]
        rarities = [self._rarity[self._word_numbers[word]] for word in sorted(words)]
        every = np.concatenate(lists)
        timely = self._in_time(every, year)
        positions, slots = np.unique(every[timely], return_inverse=True)
        shared = np.bincount(slots, np.repeat(rarities, list(map(len, lists)))[timely])
        # The first order finds titles that hold the typed one, the second those that it holds.
        orders = (shared, shared * (shared / self._weights[positions]) ** 2)
        best = [np.argsort(-order, kind="stable")[:_PER_SEARCH] for order in orders]
        chosen = np.concatenate(best)
        enough = shared[chosen] >= 0.5 * np.minimum(sum(rarities), self._weights[positions[chosen]])
        return [int(position) for position in positions[chosen[enough]]]

    def _in_time(self, positions: NDArray[np.integer], year: int | None) -> NDArray[np.bool_]:
        years = self._years[positions]
        return (abs(years - year) <= 1) | (years == 0) if year else np.ones(len(years), bool)

    def _having(self, word: str) -> NDArray[np.int32]:
        number = self._word_numbers.get(word)
        if number is None:
            return self._postings[:0]
        return self._postings[self._starts[number] : self._starts[number + 1]]


def _letter_sets(keys: Sequence[str]) -> NDArray[np.uint64]:
    """For each key, a bit for each letter that it has, and another for each that it has twice."""
    if len(keys) == 1:
        bits = 0
        for letter in keys[0]:
            bit = 1 << ord(letter) % 32
            bits |= bit << 32 if bits & bit else bit
        return np.array([bits], np.uint64)
    codes = np.frombuffer("".join(keys).encode("utf-32-le"), np.uint32) % 32
    owners = np.arange(len(keys)).repeat([len(key) for key in keys])
    counts = np.zeros((len(keys), 32), np.uint16)
    np.add.at(counts, (owners, codes), np.uint16(1))
    flags = np.hstack([counts > 0, counts > 1])
    return np.packbits(flags, axis=1, bitorder="little").view("<u8").ravel()
