"""Two LSTM layers, then two dense layers (Kerkeni and others, 2018)."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ser_core.plugin import Classifier, param
from ser_core.plugin.inner import assign_folds, balanced_sample, balanced_weights, fit_sharpness, softmax

_MAX_CLIPS = 20_000
_MAX_VALUES = 5 * 10**7  # held in memory for training


class Lstm(Classifier):
    """A recurrent network that reads the clip from start to end."""

    cost = 3.0

    input: str = param(
        "frames", "Read the frames in order, or the clip's vector as one step.", choices=("frames", "vector")
    )
    steps: int = param(12, "The frames are pooled into this many stretches, by mean and deviation.", low=1, high=200)
    hidden: int = param(96, "Units in each layer.", low=4, high=512, tune=(48, 96))
    dropout: float = param(0.2, "Share of values hidden during training.", low=0, high=0.9)
    learning_rate: float = param(0.005, "Size of each training step.", low=1e-5, high=0.1)
    epochs: int = param(60, "The most passes over the training clips.", low=1, high=1000)
    patience: int = param(10, "Stop after this many epochs with no gain on held-out training clips.", low=1, high=1000)
    seed: int = param(0, "Seeds the weights and the order of clips.", low=0)

    def wants_frames(self) -> bool:
        return self.input == "frames"

    def fit(self, X: Sequence[np.ndarray], y: np.ndarray, groups: np.ndarray | None = None) -> Self:
        from ser_plugins.networks.recurrent import Schedule, train

        self.classes_, labels = np.unique(y, return_inverse=True)
        rows = balanced_sample(labels, min(_MAX_CLIPS, _MAX_VALUES // self._sequence(X[0]).size), self.seed)
        if len(rows) < len(X):
            self.notes_ = [f"To bound time and memory, the LSTM learned from a balanced sample of {len(rows):,} clips."]
        sequences, labels = np.array([self._sequence(X[row]) for row in rows]), labels[rows]
        self.mean_, self.scale_ = sequences.mean(axis=(0, 1)), sequences.std(axis=(0, 1)) + 1e-3
        sequences -= self.mean_
        sequences /= self.scale_
        held = self._held_out(labels, None if groups is None else groups[rows])
        schedule = Schedule(self.hidden, self.dropout, self.learning_rate, self.epochs, self.patience, self.seed)
        self.weights_, self.history_, held_scores = train(sequences, labels, balanced_weights(labels), held, schedule)
        self.sharpness_ = fit_sharpness(held_scores, labels[held]) if held.any() else 1.0
        return self

    def beliefs(self, X: Sequence[np.ndarray]) -> np.ndarray:
        """The probabilities after each step, of shape (clips, steps, emotions)."""
        from ser_plugins.networks.recurrent import running_scores

        chunks = (
            np.array([self._sequence(clip) for clip in X[start : start + 512]]) for start in range(0, len(X), 512)
        )
        return softmax(
            self.sharpness_
            * np.vstack([running_scores(self.weights_, (chunk - self.mean_) / self.scale_) for chunk in chunks])
        )

    def predict_proba(self, X: Sequence[np.ndarray]) -> np.ndarray:
        return self.beliefs(X)[:, -1]

    def _sequence(self, clip: np.ndarray) -> np.ndarray:
        """Mean and deviation of overlapping stretches, so that every clip has the same number of steps."""
        if clip.ndim == 1:
            return clip[None]
        position = (np.arange(len(clip)) + 0.5) / len(clip) * self.steps
        windows = np.exp(
            -0.5 * np.square((position - np.arange(self.steps)[:, None] - 0.5) / max(1, self.steps / len(clip) / 2))
        )
        windows = (windows / windows.sum(axis=1, keepdims=True)).astype(np.float32)
        mean = windows @ clip
        return np.hstack([mean, np.sqrt(np.maximum(windows @ np.square(clip) - np.square(mean), 1e-4))])

    def _held_out(self, labels: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
        """About an eighth of the clips, for early stopping: whole speakers where there are enough."""
        if groups is None:
            groups = np.arange(len(labels))
        held = assign_folds(labels, groups, 8, self.seed) == 0
        if held.mean() > 0.3:  # a speaker of two or three is too much to spare
            held = assign_folds(labels, np.arange(len(labels)), 8, self.seed) == 0
        return held & (len(np.unique(labels[~held])) == len(self.classes_))
