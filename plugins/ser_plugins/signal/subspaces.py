"""Principal and discriminant directions, at a cost that stays low for many clips or many features."""

import numpy as np

MAX_WHITENED = 400


def principal_axes(centred: np.ndarray, *, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Orthonormal directions of shape (values, axes) and the variance along each, largest first."""
    count, width = centred.shape
    if most and min(count, width) > 3 * most:  # a randomised range finder (Halko and others, 2011)
        span = np.random.default_rng(0).standard_normal((width, most + 20), np.float32)
        for _ in range(2):
            span = np.linalg.qr(centred.T @ (centred @ span))[0]
        axes, variances = principal_axes(centred @ span)
        return span @ axes[:, :most], variances[:most]
    wide = width > count
    values, vectors = np.linalg.eigh((centred @ centred.T if wide else centred.T @ centred).astype(np.float64))
    keep = np.flatnonzero(values > max(values[-1] * 1e-6, 1e-12))[::-1][:most]
    values, vectors = values[keep].astype(np.float32), vectors[:, keep].astype(np.float32)
    return centred.T @ vectors / np.sqrt(values) if wide else vectors, values / count


def class_means(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array([X[labels == label].mean(axis=0) for label in range(labels.max() + 1)])


def within_class_whitener(
    X: np.ndarray, labels: np.ndarray, *, shrinkage: float, most: int = MAX_WHITENED
) -> np.ndarray:
    """What `whiten` needs to damp the directions in which clips of one class differ."""
    if shrinkage == 1:
        return np.zeros((X.shape[1], 0), np.float32)
    axes, variances = principal_axes(X - class_means(X, labels)[labels], most=min(most, MAX_WHITENED))
    return axes * np.sqrt(1 - np.sqrt(shrinkage / (shrinkage + (1 - shrinkage) * variances)))


def whiten(X: np.ndarray, whitener: np.ndarray) -> np.ndarray:
    return X - X @ whitener @ whitener.T


def discriminant_axes(X: np.ndarray, labels: np.ndarray, *, shrinkage: float) -> np.ndarray:
    """Fisher's directions, of shape (values, at most classes - 1), from a shrunk covariance."""
    whitener = within_class_whitener(X, labels, shrinkage=shrinkage)
    means = class_means(X, labels)
    means -= means.mean(axis=0)
    axes, _ = principal_axes(whiten(means, whitener))
    return whiten(axes.T, whitener).T
