"""The LSTM classifier's network and its training loop."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ser_plugins.networks.device import best_device, repeatable

Weights = dict[str, np.ndarray]
_STEPS_PER_EPOCH = 12
_CLOSING_EPOCHS = 8


@dataclass(frozen=True)
class Schedule:
    hidden: int
    dropout: float
    learning_rate: float
    epochs: int
    patience: int
    seed: int


class Network(nn.Module):
    def __init__(self, inputs: int, hidden: int, classes: int, dropout: float = 0) -> None:
        super().__init__()
        self.drop = nn.Dropout(dropout)
        self.lstm = nn.LSTM(inputs, hidden, num_layers=2, batch_first=True)
        self.dense = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, classes)

    def forward(self, sequences: torch.Tensor) -> torch.Tensor:
        """Scores after each step, from the mean of the states so far."""
        states, _ = self.lstm(self.drop(sequences))
        so_far = states.cumsum(1) / torch.arange(1, states.shape[1] + 1, device=states.device)[:, None]
        return self.output(self.drop(torch.relu(self.dense(so_far))))


def train(
    sequences: np.ndarray, labels: np.ndarray, weights: np.ndarray, held: np.ndarray, schedule: Schedule
) -> tuple[Weights, dict[str, list[float]], np.ndarray]:
    """Train until the `held` clips' loss stops falling. Returns weights, loss curves and those clips' best scores."""
    device, rng = best_device(), np.random.default_rng(schedule.seed)
    x, y, w = (torch.from_numpy(array).to(device) for array in (sequences, labels, weights.astype(np.float32)))
    history: dict[str, list[float]] = {"training loss": [], "held-out loss": []}
    with repeatable(schedule.seed):
        network = Network(x.shape[2], schedule.hidden, int(labels.max()) + 1, schedule.dropout).to(device)
        optimiser = torch.optim.AdamW(network.parameters(), schedule.learning_rate, weight_decay=0.1, fused=True)

        def loss_of(scores: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
            return (
                functional.cross_entropy(scores, y[rows], reduction="none", label_smoothing=0.1)
                @ w[rows]
                / w[rows].sum()
            )

        def epoch(rows: np.ndarray) -> float:
            total = 0.0
            batches = np.array_split(rng.permutation(rows), min(len(rows), max(_STEPS_PER_EPOCH, len(rows) // 128)))
            for batch in batches:
                optimiser.zero_grad()
                loss = loss_of(network.train()(x[batch])[:, -1], batch)
                loss.backward()
                optimiser.step()
                total += loss.item() / len(batches)
            return total

        best_scores = np.zeros((0, 0))
        for number in range(schedule.epochs):
            history["training loss"].append(epoch(np.flatnonzero(~held)))
            if held.any():
                with torch.no_grad():
                    scores = network.eval()(x[held])[:, -1]
                history["held-out loss"].append(loss_of(scores, np.flatnonzero(held)).item())
                best = int(np.argmin(history["held-out loss"]))
                if best == number:
                    best_scores = scores.cpu().numpy()
                elif number - best >= schedule.patience:
                    break
        # The held clips have done their job; learn from them too, at a falling rate.
        for step in range(_CLOSING_EPOCHS):
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * (1 - step / _CLOSING_EPOCHS)
            epoch(np.arange(len(x)))
    return {name: value.cpu().numpy() for name, value in network.state_dict().items()}, history, best_scores


def running_scores(weights: Weights, sequences: np.ndarray) -> np.ndarray:
    classes, hidden = weights["output.weight"].shape
    with torch.device("meta"):
        network = Network(sequences.shape[2], hidden, classes)
    network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()}, assign=True)
    with torch.no_grad():
        return network.eval()(torch.from_numpy(sequences.astype(np.float32))).numpy()
