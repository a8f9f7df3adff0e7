"""Whether a text describes a film at all, and whether it is in English."""

import re
import zlib

import numpy as np

from moviefinder.search.analysis import STOP_WORDS, Vocabulary, words
from moviefinder.search.documents import Floats, Ints
from moviefinder.search.weights import Weights

GATE_WORDS = 2**15
_FOREIGN_WORDS = frozenset(
    """el la los las una que con por para del es donde pelicula sobre y un de en se le les des une
    est qui dans avec pour sur et il elle ou der das und ein eine einen einem ist mit von nicht ich
    sich dem zu im che di uno della dove gli non um uma nao em filme onde het een van niet och att
    som jag nie jest sie na bir ve bu yang dan ada ek hai mein ki ka""".split()
)


def gate_inputs(text: str, vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """Hashes of the words, small ones included, and the terms."""
    written = words(text)[:150]
    marks = {*written, f"^{written[0] if written else ''}", f"#{len(written).bit_length()}"}
    hashes = [zlib.crc32(mark.encode(errors="replace")) % GATE_WORDS for mark in marks]
    terms = np.array(vocabulary.word_terms(written), int)
    return np.array(hashes), np.minimum(terms, len(vocabulary))


def description_chance(text: str, weights: Weights) -> float:
    hashes, terms = gate_inputs(text, weights.vocabulary)
    logit = _pooled(weights.gate_words[hashes]) + _pooled(weights.gate_terms[terms])
    return float(1 / (1 + np.exp(-np.clip(logit, -30, 30))))


def is_foreign(text: str) -> bool:
    letters = [] if text.isascii() else re.findall(r"[^\W\d_]", text)
    if sum(letter > "\u036f" for letter in letters) > len(letters) / 2:
        return True
    written = set(words(text))
    foreign = len(written & _FOREIGN_WORDS)
    return foreign >= 2 and foreign > len(written & STOP_WORDS) and foreign >= len(written) / 8


def _pooled(values: Floats) -> float:
    return float(values.sum() / np.sqrt(max(len(values), 1)))
