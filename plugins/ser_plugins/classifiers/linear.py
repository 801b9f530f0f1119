"""Ridge regressions on runs of the features, stacked into one weight matrix."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from ser_core.plugin import Classifier, param
from ser_core.plugin.inner import assign_folds, balanced_weights, fit_sharpness, softmax

_STRENGTHS = (0.1, 0.4, 1.6)
_FOLDS = 10
_MIN_BLOCK = 1_500
_MIN_TO_STACK = 15  # clips of each emotion
_STACK_SHRINKAGE = 0.3


class _Ridge(NamedTuple):
    weights: np.ndarray  # (features + 1, classes); the last row is the intercept
    held_out: np.ndarray  # each clip's scores from a fit that left out its fold


class Linear(Classifier):
    """Ridge regression, tuned and calibrated on held-out training clips. The best match for Whisper."""

    cost = 0.5

    strength: float = param(0.0, "Shrinkage per feature. 0 chooses it on held-out training clips.", low=0, high=1e4)
    blocks: int = param(4, "Wide features are cut into up to this many runs, each with its own fit.", low=1, high=32)

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None, sample_weight: np.ndarray | None = None
    ) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = balanced_weights(labels, sample_weight).astype(np.float32)
        targets = np.eye(len(self.classes_), dtype=np.float32)[labels] - 1 / len(self.classes_)
        fold = assign_folds(labels, np.arange(len(X)) if groups is None else groups, _FOLDS)
        folds = [np.flatnonzero(fold == number) for number in np.unique(fold)]
        strengths = (self.strength,) if self.strength else _STRENGTHS
        by_block = [
            list((_solve_wide if len(X) < block.shape[1] else _solve_tall)(block, targets, weights, folds, strengths))
            for block in self._blocks(X)
        ]
        candidates = zip(*by_block, strict=True)
        stacks = [(*_stack(np.hstack([fit.held_out for fit in fits]), labels, weights), fits) for fits in candidates]
        _, mixing, offset, fits = min(stacks, key=lambda stack: stack[0])
        mixed = [fit.weights @ part for fit, part in zip(fits, np.split(mixing, len(fits)), strict=True)]
        self.weights_ = np.vstack([part[:-1] for part in mixed]).astype(np.float32)
        self.intercepts_ = offset + sum(part[-1] for part in mixed)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(np.hstack(list(self._blocks(X))) @ self.weights_ + self.intercepts_)

    def _blocks(self, X: np.ndarray) -> Iterator[np.ndarray]:
        """Wide runs are brought to one length: there it tells how odd a recording is, not its emotion."""
        if X.shape[1] < _MIN_BLOCK:
            yield X
            return
        for block in np.array_split(X, min(self.blocks, X.shape[1] // _MIN_BLOCK), axis=1):
            yield block / (np.linalg.norm(block, axis=1, keepdims=True) / block.shape[1] ** 0.5 + 1e-6)


def _solve_wide(
    X: np.ndarray, targets: np.ndarray, weights: np.ndarray, folds: list[np.ndarray], strengths: tuple[float, ...]
) -> Iterator[_Ridge]:
    """In the dual, where one inverse gives every fold's held-out scores exactly."""
    from scipy.linalg import inv

    gram = X @ X.T / X.shape[1] + 1  # the constant is the intercept
    for strength in strengths:
        system = gram.copy()
        system[np.diag_indices(len(X))] += strength / weights
        inverse = inv(system.T, overwrite_a=True, check_finite=False, assume_a="pos")
        duals, held_out = inverse @ targets, targets.copy()
        for rows in folds:
            held_out[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], duals[rows])
        yield _Ridge(np.vstack([X.T @ duals / X.shape[1], duals.sum(axis=0)]), held_out)


def _solve_tall(
    X: np.ndarray, targets: np.ndarray, weights: np.ndarray, folds: list[np.ndarray], strengths: tuple[float, ...]
) -> Iterator[_Ridge]:
    """In the primal, taking each fold's share out of the normal equations."""
    from scipy.linalg import solve

    def equations(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        root = np.sqrt(weights[rows, None])
        design = np.hstack([X[rows] * root, root])
        return design.T @ design, design.T @ (targets[rows] * root)

    def fit(scatter: np.ndarray, moment: np.ndarray, strength: float) -> np.ndarray:
        penalty = np.append(np.full(X.shape[1], strength * X.shape[1], np.float32), np.float32(strength))
        return solve(scatter + np.diag(penalty), moment, overwrite_a=True, check_finite=False, assume_a="pos")

    scatter, moment = equations(folds[0])
    for own_scatter, own_moment in map(equations, folds[1:]):
        scatter, moment = scatter + own_scatter, moment + own_moment
    held_out = np.empty((len(strengths), *targets.shape), np.float32)
    for rows in folds:
        own_scatter, own_moment = equations(rows)
        for scores, strength in zip(held_out, strengths, strict=True):
            solved = fit(scatter - own_scatter, moment - own_moment, strength)
            scores[rows] = X[rows] @ solved[:-1] + solved[-1]
    for scores, strength in zip(held_out, strengths, strict=True):
        yield _Ridge(fit(scatter, moment, strength), scores)


def _stack(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """Linear discriminant analysis on held-out scores: its log loss, mixing matrix and offset, calibrated.

    It undoes the way in which least squares lets a class that lies between two others be masked.
    """
    classes = labels.max() + 1
    plain = np.tile(np.eye(classes), (scores.shape[1] // classes, 1))
    means = np.array([np.average(scores[labels == label], 0, weights[labels == label]) for label in range(classes)])
    mixing, offset = plain, np.zeros(classes)
    if np.bincount(labels).min() >= _MIN_TO_STACK:  # with fewer, held-out scores are too noisy to learn from
        residuals = scores - means[labels]
        covariance = residuals.T * weights @ residuals / len(scores)
        shrinkage = _STACK_SHRINKAGE * (np.trace(covariance) / len(covariance) + 1e-9) * np.eye(len(covariance))
        mixing = np.linalg.solve(covariance + shrinkage, means.T)
        offset = -0.5 * np.sum(means.T * mixing, axis=0)
    logits = scores @ mixing + offset
    sharpness = fit_sharpness(logits, labels)
    loss = -weights @ np.log(softmax(sharpness * logits)[np.arange(len(labels)), labels] + 1e-12)
    return float(loss), sharpness * mixing, sharpness * offset
