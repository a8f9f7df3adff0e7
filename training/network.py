"""Fit the blend and the ranking network to candidate lists."""

from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from moviefinder.search.documents import Floats
from moviefinder.search.ranker import BLEND, QUERY_FEATURES
from training.heads import minimise
from training.lists import Lists

_BATCH = 48


def fit_blend(lists: Lists, start: Floats) -> Floats:
    inputs, targets = torch.tensor(lists.features).float(), torch.tensor(lists.targets)
    spread = inputs.std((0, 1)) + 1e-3
    initial = torch.tensor(start) * spread
    scaled = initial.clone().requires_grad_()

    def loss() -> torch.Tensor:
        error = functional.cross_entropy(inputs @ (scaled / spread), targets)
        return error + (scaled - initial).square().sum() / len(targets)

    minimise(loss, [scaled], 60)
    return np.asarray((scaled / spread).detach().numpy())


class _Network(nn.Module):
    def __init__(self, spread: torch.Tensor, width: int, dropout: float) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(len(spread), width), nn.Linear(width, width // 3)
        self.output = nn.Parameter(torch.zeros(width // 3))
        # It starts out as the blend, and learns corrections.
        self.direct = nn.Parameter(spread * (torch.arange(len(spread)) == len(BLEND)))
        self.none = nn.Linear(QUERY_FEATURES, 1)
        nn.init.constant_(self.none.bias, 7)
        self.dropout = dropout

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        hidden = self.first(features).relu()
        # One mask a list, so that dropout blurs what is learnt and not the order within a list.
        hidden = hidden * functional.dropout(torch.ones_like(hidden[:, :1]), self.dropout)
        logits = self.second(hidden).relu() @ self.output + features @ self.direct
        return torch.cat([logits, self.none(features[:, 0, -QUERY_FEATURES:])], 1)


def fit_network(
    lists: Lists,
    epochs: int = 5,
    width: int = 96,
    members: int = 3,
    rate: float = 0.003,
    dropout: float = 0.1,
    decay: float = 0.05,
) -> dict[str, Floats]:
    """Several small networks, each with a softmax over a list and "none", averaged into one."""
    features, targets = torch.from_numpy(lists.features), torch.tensor(lists.targets)
    sample = features[:: max(len(features) // 1500, 1)].float().flatten(0, 1)
    mean, spread = sample.mean(0), sample.std(0).clip(0.02)
    networks = [_Network(spread, width, dropout) for _ in range(members)]
    steps = epochs * -(-len(targets) // _BATCH)
    for network in networks:
        groups: Any = [
            {"params": [network.first.weight, network.second.weight], "weight_decay": decay},
            {"params": [network.first.bias, network.second.bias, network.output, network.direct]},
            {"params": network.none.parameters()},
        ]
        optimiser = torch.optim.AdamW(groups, weight_decay=0)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [rate, rate, 5 * rate], steps)
        for _ in range(epochs):
            for batch in torch.split(torch.randperm(len(targets)), _BATCH):
                logits = network((features[batch] - mean) / spread)
                optimiser.zero_grad()
                torch.autograd.backward(functional.cross_entropy(logits, targets[batch]))
                optimiser.step()
                schedule.step()
    with torch.no_grad():
        return _merged(networks, mean, spread)


def _merged(
    networks: list[_Network], mean: torch.Tensor, spread: torch.Tensor
) -> dict[str, Floats]:
    """One network that gives the members' mean logits from unscaled features."""
    first = torch.cat([network.first.weight for network in networks]) / spread
    first_bias = torch.cat([network.first.bias for network in networks]) - first @ mean
    blocks: Any = torch.block_diag
    second = blocks(*(network.second.weight for network in networks))
    second_bias = torch.cat([network.second.bias for network in networks])
    output = torch.cat([network.output for network in networks]) / len(networks)
    direct = torch.stack([network.direct for network in networks]).mean(0) / spread
    none = (
        torch.cat([network.none.weight for network in networks]).mean(0) / spread[-QUERY_FEATURES:]
    )
    none_bias = torch.cat([network.none.bias for network in networks]).mean(0, keepdim=True)
    none_bias += direct @ mean - none @ mean[-QUERY_FEATURES:]
    layers = {
        "ranker_input": torch.vstack([first.T, first_bias]),
        "ranker_hidden": torch.vstack([second.T, second_bias]),
        "ranker_output": torch.cat([output, direct]),
        "none_logit": torch.cat([none, none_bias]),
    }
    return {name: layer.contiguous().numpy() for name, layer in layers.items()}
