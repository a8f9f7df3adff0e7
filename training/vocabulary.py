"""Choose the stems to train, and give each a starting vector."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch

from moviefinder.catalog.film import Film
from moviefinder.search.analysis import stem, words
from moviefinder.search.documents import PLOT, Documents, Floats
from moviefinder.search.encoders import SentenceTransformerEncoder
from moviefinder.search.reading import unit
from moviefinder.search.weights import pack_names, unpack_names

_CASED_WORD = re.compile(r"[^\W\d_]+")
_NAME_VALUE = 0.12  # Characters' names fill plots, but people do not remember them.
_POST_VALUE = 6
_WINDOW = 6


@dataclass(frozen=True)
class Lexicon:
    stems: list[str]
    spellings: list[str]
    """The commonest word for each stem."""
    lower_case: Floats
    """How often each stem is written in lower case, which tells words from names."""


def choose_lexicon(films: Iterable[Film], posts: Iterable[str], size: int) -> Lexicon:
    cased: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for film in films:
        cased.update(set(_CASED_WORD.findall(f"{film.title} {film.lead} {film.plot}")))
    for post in posts:
        asked.update(set(words(post)))
    lower: Counter[str] = Counter()
    upper: Counter[str] = Counter()
    spelled: Counter[str] = Counter(asked)
    for word, count in cased.items():
        for folded in words(word):
            (lower if word.islower() else upper)[stem(folded)] += count
            spelled[folded] += count
    value = {name: lower[name] + _NAME_VALUE * upper[name] for name in (*lower, *upper)}
    for word, count in asked.items():
        # The first use earns nothing: a word in one post alone is most likely a typo.
        value[stem(word)] = value.get(stem(word), 0) + _POST_VALUE * (count - 1)
    value.pop("", None)
    chosen = sorted(value, key=lambda name: (-value[name], name))[:size]
    by_use = sorted(spelled, key=lambda word: (spelled[word], word))
    spelling = {stem(word): word for word in by_use}
    lower_case = [(lower[name] + 1) / (lower[name] + upper[name] + 1) for name in chosen]
    return Lexicon(chosen, [spelling[name] for name in chosen], np.array(lower_case, np.float32))


def model_vectors(spellings: list[str], model: str, cache: Path | None) -> Floats:
    """What a pretrained sentence encoder makes of each word on its own."""
    known: dict[str, Floats] = {}
    path = cache / f"{model.replace('/', '--')}.npz" if cache else None
    if path and path.exists():
        with np.load(path) as saved:
            known = dict(zip(unpack_names(saved["words"]), saved["vectors"], strict=True))
    if missing := [word for word in spellings if word not in known]:
        known |= zip(missing, SentenceTransformerEncoder(model, 256).encode(missing), strict=True)
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savez(path, words=pack_names([*known]), vectors=np.stack([*known.values()]))
    return np.stack([known[word] for word in spellings])


def context_vectors(documents: Documents, size: int, dimensions: int) -> Floats:
    """Vectors from the words that stand near each word in plots (PPMI, then SVD)."""
    counts = sp.csr_matrix((size, size), dtype=np.float32)
    for rows in np.array_split(np.arange(len(documents)), 20):
        plots = [documents.terms[a:b] for a, b in documents.bounds[rows, PLOT:]]
        terms = np.concatenate([documents.terms[:0], *plots])
        terms = terms[terms < size]
        for gap in range(1, _WINDOW + 1):
            pairs = (terms[:-gap], terms[gap:])
            weights = np.full(len(pairs[0]), 1 - (gap - 1) / _WINDOW, np.float32)
            counts += sp.csr_matrix((weights, pairs), shape=counts.shape)
    both = (counts + counts.T).tocoo()
    totals = np.asarray(both.sum(1)).ravel() + 1
    smoothed = totals**0.75 / (totals**0.75).sum()
    both.data = np.log(both.data / totals[both.row] / smoothed[both.col]).clip(0).astype(np.float32)
    ppmi = both.tocsr()
    ppmi.eliminate_zeros()
    basis = torch.randn(size, dimensions + 32).numpy()
    for _ in range(3):
        basis = np.linalg.qr(ppmi @ (ppmi.T @ basis))[0]
    left, spread, _ = np.linalg.svd((ppmi.T @ basis).T, full_matrices=False)
    return np.asarray((basis @ left * spread**0.5)[:, :dimensions], np.float32)


def blend_vectors(views: Iterable[Floats], dimensions: int) -> Floats:
    """One unit vector a stem from several views of it."""
    joined = np.hstack([unit(view - view.mean(0)) for view in views])
    spread, axes = np.linalg.eigh(joined.T @ joined)
    # Flattening the spectrum keeps a few broad topics from drowning the specific words.
    return unit(joined @ (axes[:, -dimensions:] / spread[-dimensions:] ** 0.25))


def nearest_words(vectors: Floats, lower_case: Floats, count: int = 12) -> dict[str, Any]:
    """Each stem's closest ordinary words. A name has none and is none: any other name is close."""
    is_word = torch.tensor(np.append(lower_case > 0.25, False))
    table = torch.tensor(vectors) * is_word[:, None]
    found = [(part @ table.T).topk(count + 1) for part in torch.split(table, 2000)]
    cosines = torch.cat([part.values for part in found])[:, 1:].clip(0, 1)
    neighbours = torch.cat([part.indices for part in found])[:, 1:] * (cosines > 0)
    return {
        "neighbours": neighbours.numpy().astype(np.uint16),
        "closeness": (cosines * 255).numpy().astype(np.uint8),
    }
