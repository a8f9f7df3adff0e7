"""Train the word vectors (method A) and the query-term weights (method B)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch.nn import functional

from moviefinder.language.text import sentences
from moviefinder.search.analysis import Vocabulary
from moviefinder.search.documents import Documents, Floats, Ints
from training.examples import Example


@dataclass(frozen=True)
class Recipe:
    epochs: int = 4
    batch: int = 300
    negatives: int = 1500
    scale: float = 20
    table_rate: float = 0.006
    gain_rate: float = 0.015
    sentence_dropout: float = 0.2
    film_dropout: float = 0.3
    runs: int = 3
    """Tables trained from the same start and averaged, which cancels some of their noise."""


def count_terms(texts: Sequence[Sequence[int] | Ints], size: int) -> Any:
    """Texts by terms, as sparse counts; the last column takes all unknown words."""
    terms = np.minimum(np.concatenate([np.zeros(0, int), *texts]), size).astype(np.int32)
    bounds = np.cumsum([0, *map(len, texts)])
    counts = sp.csr_matrix((np.ones(len(terms), np.float32), terms, bounds), (len(texts), size + 1))
    counts.sum_duplicates()
    return counts


def film_counts(documents: Documents, size: int) -> Any:
    return count_terms([documents.terms_of(row) for row in range(len(documents))], size)


def damped(counts: Any) -> Any:
    bags = counts.copy()
    bags.data = 1 + np.log(bags.data)
    return bags


def term_weights(posts: Any, answers: Any, everywhere: Floats, lower_case: Floats) -> Floats:
    """How much likelier the right film is to hold a post's term than any answer is, in log odds."""
    posts, answers = posts.sign(), answers.sign()
    used, found = (np.asarray(part.sum(0)).ravel() for part in (posts, posts.multiply(answers)))
    by_chance = (np.asarray(answers.sum(0)).ravel() + 2000 * everywhere) / (posts.shape[0] + 2000)
    by_chance = by_chance.clip(2e-4, 0.97)
    expected = np.minimum(by_chance + 0.08 + 0.14 * lower_case, 0.98)
    when_right = (found + 8 * expected) / (used + 8)
    lift = np.log(when_right / (1 - when_right) * (1 - by_chance) / by_chance)
    lift[-1] = 4.0  # An unknown word is a rare name if it matches, and harmless if not.
    return np.asarray(np.where(lift > 0.1, lift, 0), np.float32)


def train_table(
    start: Floats,
    gains: tuple[Floats, Floats],
    examples: Sequence[Example],
    film_bags: Any,
    popularity: Floats,
    vocabulary: Vocabulary,
    recipe: Recipe,
    seed: int,
) -> tuple[Floats, Floats, Floats]:
    """Pull each description toward its film and away from others that people ask about."""
    chance, sampler = random.Random(seed), np.random.default_rng(seed)
    parts = [[vocabulary.terms(line) for line in sentences(each.text)] for each in examples]
    answers = np.array([example.row for example in examples])
    table = torch.tensor(start, requires_grad=True)
    query_gain, film_gain = (torch.tensor(np.log(gain), requires_grad=True) for gain in gains)
    rates = [recipe.table_rate, recipe.gain_rate]
    optimiser = torch.optim.Adam(
        [{"params": [table]}, {"params": [query_gain, film_gain]}], eps=1e-6, fused=True
    )
    batches = max(len(examples) // recipe.batch, 1)
    odds = popularity.astype(float) / popularity.sum(dtype=float)
    for step in range(recipe.epochs * batches):
        if step % batches == 0:
            order = np.array_split(sampler.permutation(len(examples)), batches)
        batch = order[step % batches]
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(1, 2 - 2 * step / (recipe.epochs * batches))
        texts = [_thinned(parts[number], recipe.sentence_dropout, chance) for number in batch]
        others = sampler.choice(len(odds), recipe.negatives, p=odds)
        rows, targets = np.unique([*answers[batch], *others], return_inverse=True)
        queries = _encode(damped(count_terms(texts, len(vocabulary))), table, query_gain)
        films = film_bags[rows]
        films.data *= sampler.random(films.nnz, np.float32) >= recipe.film_dropout
        films.eliminate_zeros()
        logits = recipe.scale * queries @ _encode(films, table, film_gain).T
        optimiser.zero_grad()
        torch.autograd.backward(
            functional.cross_entropy(logits, torch.tensor(targets[: len(batch)]))
        )
        optimiser.step()
    return (
        table.detach().numpy(),
        query_gain.detach().exp().numpy(),
        film_gain.detach().exp().numpy(),
    )


def _thinned(lines: list[list[int]], dropout: float, chance: random.Random) -> list[int]:
    kept = [line for line in lines if chance.random() >= dropout] or lines
    return [term for line in kept for term in line]


class _SparseProduct(torch.autograd.Function):
    """SciPy multiplies these shapes several times faster than torch's sparse tensors."""

    @staticmethod
    def forward(context: Any, bags: Any, table: torch.Tensor) -> torch.Tensor:
        context.bags = bags
        return torch.from_numpy(bags @ table.detach().numpy())

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, torch.from_numpy(context.bags.T.tocsr() @ gradients[0].numpy())


def sparse_product(bags: Any, table: torch.Tensor) -> torch.Tensor:
    product: Any = _SparseProduct
    result: torch.Tensor = product.apply(bags, table)
    return result


def _encode(bags: Any, table: torch.Tensor, log_gain: torch.Tensor) -> torch.Tensor:
    return functional.normalize(sparse_product(bags, table * log_gain.exp()[:, None]))
