"""Learned pooling: small networks score each frame, and the clip takes the mean."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from ser_core.plugin import Classifier, param
from ser_core.plugin.inner import balanced_weights, calibration_splits, fit_sharpness, softmax

_CLIPS_PER_STEP = 128
_FRAMES_PER_CLIP = 6  # so few that a network cannot lean on one sentence's sounds
_MIN_STEPS, _MAX_STEPS = 150, 3000


class Pooling(Classifier):
    """Small networks that score every frame. On Whisper, it carries over best to other voices and rooms."""

    cost = 5.0

    networks: int = param(6, "Each leaves out other speakers, on whom it is calibrated.", low=2, high=16)
    hidden: int = param(48, "Units in each network.", low=4, high=256, tune=(16, 48))
    epochs: int = param(8, "Passes over the training clips.", low=1, high=200)
    seed: int = param(0, "Seeds the weights and the choice of frames.", low=0)

    def wants_frames(self) -> bool:
        return True

    def fit(
        self,
        X: Sequence[np.ndarray],
        y: np.ndarray,
        groups: np.ndarray | None = None,
        sample_weight: np.ndarray | None = None,
    ) -> Self:
        from ser_plugins.networks.committee import train

        self.classes_, labels = np.unique(y, return_inverse=True)
        splits = calibration_splits(labels, groups, self.networks, self.seed)
        learns_from = np.ones((len(X), max(1, len(splits))), np.float32)
        for network, (_, held) in enumerate(splits):
            learns_from[held, network] = 0
        steps = int(np.clip(self.epochs * len(X) // _CLIPS_PER_STEP, _MIN_STEPS, _MAX_STEPS))
        batches = (
            (frames, labels[rows], learns_from[rows])
            for frames, rows in self._samples(X, balanced_weights(labels, sample_weight), steps)
        )
        shape = (X[0].shape[1], learns_from.shape[1], self.hidden, len(self.classes_))
        self.weights_ = train(batches, steps, shape, self.seed)
        self.sharpness_ = 1.0
        if splits:
            rows, networks = np.nonzero(learns_from == 0)
            scores = np.array([self._scores(X[int(row)])[network] for row, network in zip(rows, networks, strict=True)])
            self.sharpness_ = fit_sharpness(scores, labels[rows])
        return self

    def predict_proba(self, X: Sequence[np.ndarray]) -> np.ndarray:
        return softmax(self.sharpness_ * np.array([self._scores(frames).mean(axis=0) for frames in X]))

    def _scores(self, frames: np.ndarray) -> np.ndarray:
        """Of shape (networks, classes). In numpy, so that opening a model does not wait for torch."""
        from scipy.special import ndtr

        weights = self.weights_
        hidden = np.tensordot(frames, weights["first"], 1) + weights["first_bias"]
        pooled = np.mean(hidden * ndtr(hidden), axis=0)  # the GELU of training
        return np.einsum("nh,nhk->nk", pooled, weights["second"]) + weights["second_bias"]

    def _samples(
        self, X: Sequence[np.ndarray], weights: np.ndarray, steps: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each step, frames spread over each of some clips, and those clips' rows. No others are in memory."""
        rng = np.random.default_rng(self.seed)
        for rows in rng.choice(len(X), (steps, min(len(X), _CLIPS_PER_STEP)), p=weights / weights.sum()):
            places = (np.arange(_FRAMES_PER_CLIP) + rng.random((len(rows), _FRAMES_PER_CLIP))) / _FRAMES_PER_CLIP
            clips = (X[row] for row in rows)
            yield np.array([clip[(at * len(clip)).astype(int)] for clip, at in zip(clips, places, strict=True)]), rows
