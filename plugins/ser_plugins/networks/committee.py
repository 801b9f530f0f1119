"""Train the pooling classifier's networks, side by side as one wide layer."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch
from torch.nn import functional

from ser_plugins.networks.device import repeatable

_LEARNING_RATE = 1e-3
_WEIGHT_DECAY = 2.0
_DROPOUT = 0.2
_SMOOTHING = 0.1


def train(
    batches: Iterable[tuple[np.ndarray, np.ndarray, np.ndarray]],
    steps: int,
    shape: tuple[int, int, int, int],
    seed: int,
) -> dict[str, np.ndarray]:
    """`shape` counts a frame's values, networks, hidden units and classes.

    A batch holds frames (clips, frames, values), labels, and which networks may learn from each clip.
    """
    values, networks, hidden, classes = shape
    with repeatable(seed):
        weights = {
            "first": torch.randn(values, networks, hidden) / (3 * values) ** 0.5,
            "first_bias": torch.zeros(networks, hidden),
            "second": torch.randn(networks, hidden, classes) / (3 * hidden) ** 0.5,
            "second_bias": torch.zeros(networks, classes),
        }
        learned = [each.requires_grad_() for each in weights.values()]
        rate = _LEARNING_RATE * max(1, 1000 / values) ** 0.5  # few values move a unit less with each step
        optimiser = torch.optim.AdamW(learned, rate, weight_decay=_WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
        for batch in batches:
            frames, labels, allowed = map(torch.from_numpy, batch)
            scores = _forward(weights, frames).transpose(1, 2)
            truth = labels.long()[:, None].expand(-1, networks)
            losses = functional.cross_entropy(scores, truth, reduction="none", label_smoothing=_SMOOTHING)
            optimiser.zero_grad()
            (losses * allowed).mean().backward()
            optimiser.step()
            schedule.step()
    return {name: each.detach().numpy() for name, each in weights.items()}


def _forward(weights: Mapping[str, torch.Tensor], frames: torch.Tensor) -> torch.Tensor:
    """Scores of shape (clips, networks, classes)."""
    hidden = functional.gelu(torch.tensordot(frames, weights["first"], 1) + weights["first_bias"])
    pooled = functional.dropout(hidden.mean(dim=1), _DROPOUT)
    return torch.einsum("cnh,nhk->cnk", pooled, weights["second"]) + weights["second_bias"]
