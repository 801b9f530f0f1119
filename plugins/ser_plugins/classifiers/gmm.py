"""One Gaussian mixture per emotion, fitted to frames by expectation maximisation."""

import warnings
from collections.abc import Sequence
from typing import Self

import numpy as np

from ser_core.plugin import Classifier, param
from ser_core.plugin.inner import balanced_sample, calibration_splits, fit_sharpness, softmax
from ser_plugins.signal.statistics import shape
from ser_plugins.signal.subspaces import discriminant_axes, principal_axes

_MAX_FRAMES = 40_000
_FRAMES_PER_COMPONENT = 40
_VARIANCE_FLOOR = 0.03
_MAX_CLIPS = 20_000
_MAX_VALUES = 4 * 10**7  # of clip summaries held in memory


class Gmm(Classifier):
    """Gaussian mixtures, one per emotion: the one under which the clip's frames are likeliest wins."""

    cost = 1.5

    components: int = param(32, "Gaussians per emotion; fewer where data is scarce.", low=1, high=256, tune=(2, 8, 32))
    iterations: int = param(15, "Rounds of expectation maximisation.", low=1, high=200)
    context: bool = param(
        True, "Describe each frame together with its clip, along the directions that separate emotions."
    )
    shrinkage: float = param(0.1, "Steadies those directions where clips are few.", low=0.01, high=1)
    dimensions: int = param(30, "Principal components kept of each frame.", low=1, high=200)
    seed: int = param(0, "Seeds the starting point.", low=0)

    def wants_frames(self) -> bool:
        return True

    def fit(self, X: Sequence[np.ndarray], y: np.ndarray, groups: np.ndarray | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        rows = balanced_sample(labels, min(_MAX_CLIPS, _MAX_VALUES // _summary(X[0]).size), self.seed)
        if len(rows) < len(X):
            self.notes_ = [f"To bound time and memory, the GMM learned from a balanced sample of {len(rows):,} clips."]
        labels, groups = labels[rows], None if groups is None else groups[rows]
        rng, quota = np.random.default_rng(self.seed), _MAX_FRAMES // len(rows)
        samples, summaries = [], []
        for frames in (X[row] for row in rows):
            samples.append(frames[rng.permutation(len(frames))[:quota]])
            summaries.append(_summary(frames))
        contexts = np.array(summaries)
        self.sharpness_ = 1.0
        for train, held in calibration_splits(labels, groups)[:1]:
            self._learn([samples[i] for i in train], contexts[train], labels[train])
            scores = np.array([self._scores(samples[i], contexts[i]) for i in held])
            self.sharpness_ = fit_sharpness(scores, labels[held])
        self._learn(samples, contexts, labels)
        return self

    def predict_proba(self, X: Sequence[np.ndarray]) -> np.ndarray:
        return softmax(self.sharpness_ * np.array([self._scores(frames, _summary(frames)) for frames in X]))

    def _learn(self, samples: list[np.ndarray], contexts: np.ndarray, labels: np.ndarray) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        frames = np.vstack(samples)
        self.frame_axes_ = np.eye(frames.shape[1], dtype=np.float32)
        if frames.shape[1] > self.dimensions:
            few = frames[:: 1 + len(frames) // 4000]
            self.frame_axes_ = principal_axes(few - few.mean(axis=0), most=self.dimensions)[0]
        self.context_axes_ = np.zeros((contexts.shape[1], 0), np.float32)
        if self.context:
            scale = contexts.std(axis=0) + 1e-3
            self.context_axes_ = discriminant_axes(contexts / scale, labels, shrinkage=self.shrinkage) / scale[:, None]
        points = np.vstack([self._project(*clip) for clip in zip(samples, contexts, strict=True)]).astype(np.float64)
        owner = np.repeat(labels, [len(sample) for sample in samples])
        count = int(np.clip(np.bincount(owner).min() // _FRAMES_PER_COMPONENT, 1, self.components))
        mixtures = []
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for label in range(len(self.classes_)):
                mixture = GaussianMixture(
                    count,
                    covariance_type="diag",
                    reg_covar=_VARIANCE_FLOOR,
                    max_iter=self.iterations,
                    tol=1e-2,
                    init_params="random_from_data",
                    random_state=self.seed,
                )
                own = points[owner == label]
                mixtures.append(mixture.fit(own if len(own) > 1 else own[[0, 0]]))
        self.weights_ = np.array([mixture.weights_ for mixture in mixtures])
        self.means_ = np.array([mixture.means_ for mixture in mixtures])
        self.variances_ = np.array([mixture.covariances_ for mixture in mixtures])

    def _project(self, frames: np.ndarray, context: np.ndarray) -> np.ndarray:
        return np.hstack([frames @ self.frame_axes_, np.tile(context @ self.context_axes_, (len(frames), 1))])

    def _scores(self, frames: np.ndarray, context: np.ndarray) -> np.ndarray:
        """How far each mixture's mean log-likelihood lies below the best, compressed: Gaussian tails overstate it."""
        points = self._project(frames, context)
        precisions = 1 / self.variances_
        constant = np.log(self.weights_) - 0.5 * (np.log(self.variances_) + self.means_**2 * precisions).sum(axis=2)
        joint = constant[..., None] + (self.means_ * precisions) @ points.T - 0.5 * precisions @ np.square(points.T)
        top = joint.max(axis=1)
        likelihoods = (top + np.log(np.exp(joint - top[:, None]).sum(axis=1))).mean(axis=1)
        return -np.log1p(likelihoods.max() - likelihoods)


def _summary(frames: np.ndarray) -> np.ndarray:
    """The clip as a whole: the statistics of each contour, and how much it arches."""
    frames = frames if len(frames) > 1 else frames[[0, 0]]
    arch = np.square(np.linspace(-1, 1, len(frames)))
    return np.concatenate([shape(frames), (arch - arch.mean()) @ frames / len(frames)]).astype(np.float32)
