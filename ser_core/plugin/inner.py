"""Splitting and calibrating inside a training fold, for classifiers and for tuning."""

from collections.abc import Callable

import numpy as np


def assign_folds(labels: np.ndarray, groups: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """A fold number per clip. Groups stay whole, and each label is spread as evenly as they allow."""
    _, label = np.unique(labels, return_inverse=True)
    _, group = np.unique(groups, return_inverse=True)
    shares = np.zeros((group.max() + 1, label.max() + 1))
    np.add.at(shares, (group, label), 1)
    shares /= shares.sum(axis=0)
    load = np.zeros((min(count, len(shares)), shares.shape[1]))
    fold = np.empty(len(shares), int)
    for rank, index in enumerate(np.random.default_rng(seed).permutation(len(shares))):
        # The tiny second term sends a label that no fold has yet to the emptiest fold.
        fold[index] = rank if rank < len(load) else np.argmin(load @ shares[index] + 1e-9 * load.sum(axis=1))
        load[fold[index]] += shares[index]
    return fold[group]


def inner_splits(
    labels: np.ndarray, groups: np.ndarray | None, count: int = 3, seed: int = 0
) -> list[tuple[np.ndarray, np.ndarray]]:
    """(train, held-out) indices that keep groups whole. Splits that cannot train every label are left out."""
    fold = assign_folds(labels, np.arange(len(labels)) if groups is None else groups, count, seed)
    splits = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]
    return [(train, held) for train, held in splits if len(np.unique(labels[train])) == len(np.unique(labels))]


def calibration_splits(
    labels: np.ndarray, groups: np.ndarray | None, count: int = 3, seed: int = 0
) -> list[tuple[np.ndarray, np.ndarray]]:
    """`inner_splits`, or splits of single clips where whole groups allow none."""
    return inner_splits(labels, groups, count, seed) or inner_splits(labels, None, count, seed)


def balanced_weights(labels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Weights of mean 1 under which every label counts the same, as it does in UAR."""
    _, label = np.unique(labels, return_inverse=True)
    weights = np.ones(len(label)) if weights is None else weights
    balanced = weights / np.bincount(label, weights)[label]
    return balanced / balanced.mean()


def balanced_sample(labels: np.ndarray, most: int, seed: int) -> np.ndarray:
    """All rows, or else `most` of them, shared between the labels as evenly as their counts allow."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    rank = np.empty(len(labels), int)
    for label in np.unique(labels):
        own = shuffled[labels[shuffled] == label]
        rank[own] = np.arange(len(own))
    return np.sort(np.argsort(rank, kind="stable")[:most])


def softmax(scores: np.ndarray) -> np.ndarray:
    exponent = np.exp(scores - scores.max(axis=-1, keepdims=True), dtype=np.float64)
    return exponent / exponent.sum(axis=-1, keepdims=True)


def fit_sharpness(scores: np.ndarray, labels: np.ndarray) -> float:
    """The factor on held-out scores whose softmax has the least log loss (temperature scaling).

    Targets are smoothed as in Platt's method, so that a few lucky clips do not give certainty.
    """
    count, classes = scores.shape
    targets = np.full(scores.shape, 1 / (count + classes))
    targets[np.arange(count), labels] = (count + 1) / (count + classes)
    weights = balanced_weights(labels)
    spread = float(scores.std(axis=1).mean()) or 1.0
    low, high = 0.05 / spread, 50 / spread
    for _ in range(16):  # the loss is convex in the factor: bisect on its slope
        middle = (low * high) ** 0.5
        slope = weights @ ((softmax(scores * middle) - targets) * scores).sum(axis=1)
        low, high = (low, middle) if slope > 0 else (middle, high)
    return float(middle)


def calibrate(
    score_held_out: Callable[[np.ndarray, np.ndarray], np.ndarray], labels: np.ndarray, groups: np.ndarray | None
) -> float:
    """The sharpness for a model, given a function that trains on some clips and scores others."""
    splits = calibration_splits(labels, groups)
    if not splits:
        return 1.0
    scores = np.concatenate([score_held_out(train, held) for train, held in splits])
    return fit_sharpness(scores, np.concatenate([labels[held] for _, held in splits]))
