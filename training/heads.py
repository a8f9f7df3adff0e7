"""The small linear models: era and traits from a description, appeal, and the gate."""

import random
import string
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch.nn import functional

from moviefinder.language.clues import read_clues
from moviefinder.search.analysis import Vocabulary
from moviefinder.search.documents import Documents, Floats
from moviefinder.search.gate import GATE_WORDS, gate_inputs
from moviefinder.search.reading import ERAS, SIDE_SIZE, clue_inputs, era_shares
from training.encoder import count_terms, sparse_product
from training.examples import Example


def minimise(loss: Callable[[], torch.Tensor], parameters: list[torch.Tensor], steps: int) -> None:
    optimiser: Any = torch.optim.LBFGS(
        parameters, max_iter=steps, history_size=8, line_search_fn="strong_wolfe"
    )

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        torch.autograd.backward(value := loss())
        return value

    optimiser.step(step)


def train_side(
    examples: Sequence[Example], documents: Documents, start: Floats, vocabulary: Vocabulary
) -> dict[str, Any]:
    """Each term's effect is its own part plus a part shared, through `start`, with like words."""
    clues = [read_clues(example.text) for example in examples]
    terms = count_terms(
        [vocabulary.typed_terms(each.searchable) for each in clues], len(vocabulary)
    )
    bags = _scaled(terms.sign(), 4)
    meaning = torch.tensor(bags @ start)
    stated = torch.tensor(np.stack([clue_inputs(each) for each in clues]))
    rows = [example.row for example in examples]
    eras = torch.tensor(era_shares(documents.years[rows]))
    traits = torch.tensor(documents.traits[rows]).float()
    own, shared, from_clues = (
        torch.zeros(size, SIDE_SIZE, requires_grad=True)
        for size in (len(start), start.shape[1], stated.shape[1])
    )

    def loss() -> torch.Tensor:
        logits = 4 * sparse_product(bags, own) + 3 * meaning @ shared + stated @ from_clues
        era = functional.cross_entropy(logits[:, : len(ERAS)], eras, reduction="sum")
        trait = functional.binary_cross_entropy_with_logits(
            logits[:, len(ERAS) :], traits.clip(0), traits >= 0, reduction="sum"
        )
        decay = 16 * own.square().sum() + 6 * shared.square().sum()
        return (era + trait + decay + 0.7 * from_clues[:-1].square().sum()) / len(rows)

    minimise(loss, [own, shared, from_clues], 70)
    effects = (4 * own + 3 * torch.tensor(start) @ shared).detach().numpy()
    scale = np.abs(effects).max(0).clip(1e-6) / 127
    rates = ((traits > 0).sum(0) + 1) / ((traits >= 0).sum(0) + 2)
    return {
        "side_terms": np.rint(effects / scale).astype(np.int8),
        "side_scale": scale.astype(np.float32),
        "side_clues": from_clues.detach().numpy(),
        "side_base": torch.cat([(eras.mean(0) + 1e-4).log(), rates.logit()]).numpy(),
    }


def train_appeal(inputs: Floats, asked: Floats) -> Floats:
    """Ridge regression, scaled so that its guesses spread about as much as the counts' logs."""
    gram = (inputs.T @ inputs).astype(float) + 3 * np.eye(inputs.shape[1])
    return np.asarray(3 * np.linalg.solve(gram, inputs.T @ np.log1p(asked)), np.float32)


def train_gate(
    descriptions: Sequence[str],
    others: Sequence[str],
    start: Floats,
    vocabulary: Vocabulary,
    chance: random.Random,
) -> dict[str, Floats]:
    others = [*others, *(_gibberish(chance) for _ in range(len(others) // 3))]
    # A few words of a description are one too, and must not be told apart by length alone.
    descriptions = [*descriptions, *(_fragment(text, chance) for text in descriptions[::5])]
    inputs = [gate_inputs(text, vocabulary) for text in (*descriptions, *others)]
    words = _scaled(count_terms([hashes for hashes, _ in inputs], GATE_WORDS - 1), 0)
    terms = _scaled(count_terms([terms for _, terms in inputs], len(vocabulary)), 0)
    truth = (torch.arange(len(inputs)) < len(descriptions)).float()
    importance = torch.where(truth > 0, 1, 0.2 * len(descriptions) / len(others))
    by_word, by_term, shared = (
        torch.zeros(size, 1, requires_grad=True)
        for size in (GATE_WORDS, len(start), start.shape[1])
    )

    def term_effects() -> torch.Tensor:
        return by_term + torch.tensor(start) @ shared

    def loss() -> torch.Tensor:
        logits = sparse_product(words, by_word) + sparse_product(terms, term_effects())
        error = functional.binary_cross_entropy_with_logits(
            logits[:, 0], truth, importance, reduction="sum"
        )
        decay = by_word.square().sum() + by_term.square().sum() + 0.5 * shared.square().sum()
        return (error + 0.5 * decay) / len(inputs)

    minimise(loss, [by_word, by_term, shared], 100)
    effects = {"gate_words": by_word, "gate_terms": term_effects()}
    return {name: value.detach().numpy()[:, 0].round(2) for name, value in effects.items()}


def _scaled(counts: Any, padding: int) -> Any:
    totals = np.asarray(counts.sum(1)).ravel() + padding
    return (sp.diags(1 / np.sqrt(totals.clip(1))) @ counts).astype(np.float32).tocsr()


def _gibberish(chance: random.Random) -> str:
    keys = chance.choice([string.ascii_lowercase, "asdfghjkl", "qwertyuiop123", "zxcvbnm"])
    lengths = [chance.randint(2, 10) for _ in range(chance.choice([1, 2, 3, 5, 9, 30]))]
    return " ".join("".join(chance.choices(keys, k=length)) for length in lengths)


def _fragment(text: str, chance: random.Random) -> str:
    words = text.split()[:14]
    start = chance.randrange(max(len(words) - 3, 1))
    return " ".join(words[start : start + chance.randint(3, 6)])
