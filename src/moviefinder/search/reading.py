"""A description as numbers: its terms, its vector, and the era and traits that it suggests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from moviefinder.language.clues import Clues, Span, read_clues
from moviefinder.search.documents import TRAITS, Floats, Ints
from moviefinder.search.weights import Weights

# The training posts know few later films, so all from the last era on count as equally recent.
ERAS = np.array([1930, 1945, 1955, 1965, *range(1970, 2016, 5)], np.float32)
SIDE_SIZE = len(ERAS) + len(TRAITS)
_MIN_TERMS, _MAX_TERMS = 20, 100
_HEADING_TERMS = 14
_MAX_LIFT = 5
_YEARS = np.arange(2100)
_ERA_SHARES = np.stack([np.interp(_YEARS, ERAS, row) for row in np.eye(len(ERAS))], 1).astype("f4")
_ERA_SHARES[0] = 1 / len(ERAS)


@dataclass(frozen=True)
class Reading:
    terms: Ints
    """The distinct terms worth matching, weightiest first."""
    known: Ints
    """Their rows in the arrays by term."""
    weights: Floats
    repeats: Floats
    in_heading: NDArray[np.bool_]
    sequence: Ints
    """The text as places in `terms`, with -1 for a term that is not there."""
    vector: Floats
    side: Floats
    """How much likelier than usual each era and trait is, as log odds."""
    clues: Clues


def read(text: str, weights: Weights, by_rarity: bool = False) -> Reading:
    """With `by_rarity` terms weigh by IDF, as suits a question, and not as learnt from posts."""
    clues = read_clues(text)
    typed = np.array(weights.vocabulary.typed_terms(clues.searchable), np.int64)
    terms, first, places, counts = np.unique(typed, True, True, True)
    known = np.minimum(terms, len(weights.vocabulary))
    repeats = 1 + np.log(counts, dtype=np.float32)
    strength = (weights.idf if by_rarity else weights.term_weight)[known] * np.sqrt(repeats)
    count = np.clip(np.count_nonzero(strength), _MIN_TERMS, _MAX_TERMS)
    # In a single line even the words that posts use idly are likely to be meant.
    strength = np.maximum(strength, weights.idf[known].clip(max=3) / (1 + len(terms) / 2))
    kept = np.argsort(-strength, kind="stable")[:count]
    place_of = np.full(len(terms), -1)
    place_of[kept] = np.arange(len(kept))
    heading = min(_HEADING_TERMS, len(weights.vocabulary.terms(text.partition("\n")[0][:400])))
    return Reading(
        terms=terms[kept],
        known=known[kept],
        weights=strength[kept] / (length_of(strength[kept]) + 4),
        repeats=repeats[kept],
        in_heading=first[kept] < heading,
        sequence=place_of[places],
        vector=unit((repeats * weights.query_gain[known]) @ weights.table[known]),
        side=_side(known, clues, weights),
        clues=clues,
    )


def era_shares(years: Ints) -> Floats:
    """Each year split between the two nearest `ERAS`; year 0, unknown, is spread over all."""
    return np.asarray(_ERA_SHARES[np.clip(years, 0, len(_YEARS) - 1)])


def clue_inputs(clues: Clues) -> Floats:
    stated = np.zeros((2, len(TRAITS)), np.float32)
    for name, holds in clues.traits:
        stated[int(holds), TRAITS.index(name)] = 1
    dates = [_spread(spans) for spans in (clues.made, clues.seen, clues.story)]
    return np.concatenate([*dates, stated.ravel(), [1]], dtype=np.float32)


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def length_of(vector: Floats) -> float:
    return float(np.sqrt(vector @ vector))


def log_total(logits: Floats) -> float:
    return float(np.logaddexp.reduce(logits))


def _spread(spans: Sequence[Span]) -> Floats:
    shares = [_ERA_SHARES[first : last + 1].mean(0) for first, last in spans]
    return np.asarray(sum(shares, np.zeros(len(ERAS))) / max(len(spans), 1), np.float32)


def _side(known: Ints, clues: Clues, weights: Weights) -> Floats:
    from_terms = weights.side_terms[known].sum(0) * weights.side_scale / np.sqrt(len(known) + 4)
    logits = (from_terms + clue_inputs(clues) @ weights.side_clues).astype(np.float32)
    logits[: len(ERAS)] -= log_total(logits[: len(ERAS)])
    return np.asarray(np.clip(logits - weights.side_base, -_MAX_LIFT, _MAX_LIFT))
