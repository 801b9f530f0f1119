"""Scores, all from confusion matrices whose rows are the true emotions."""

import numpy as np


def confusion(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    return confusion_by(np.zeros(len(truth), int), truth, predicted, classes)[0]


def confusion_by(units: np.ndarray, truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """A matrix for each distinct unit, in sorted order: shape (units, classes, classes)."""
    names, unit = np.unique(units, return_inverse=True)
    cells = (unit * classes + truth) * classes + predicted
    return np.bincount(cells, minlength=len(names) * classes**2).reshape(-1, classes, classes)


def recalls(matrix: np.ndarray) -> np.ndarray:
    """NaN for an emotion with no test clip."""
    totals = matrix.sum(axis=-1)
    return np.diagonal(matrix, axis1=-2, axis2=-1) / np.where(totals, totals, np.nan)


def precisions(matrix: np.ndarray) -> np.ndarray:
    return recalls(matrix.swapaxes(-1, -2))


def uar(matrix: np.ndarray) -> np.ndarray:
    """Unweighted average recall, over the emotions that were tested."""
    return np.nanmean(recalls(matrix), axis=-1)


def accuracy(matrix: np.ndarray) -> np.ndarray:
    return np.trace(matrix, axis1=-2, axis2=-1) / matrix.sum(axis=(-2, -1))


def reliability(
    probabilities: np.ndarray, truth: np.ndarray, bins: int = 10
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mean confidence, accuracy and count in each occupied band of confidence."""
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    band = np.unique(np.minimum(confidence * bins, bins - 1).astype(int), return_inverse=True)[1]
    counts = np.bincount(band)
    return np.bincount(band, confidence) / counts, np.bincount(band, right) / counts, counts


def calibration_error(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The mean gap between confidence and accuracy."""
    confidence, right, counts = reliability(probabilities, truth)
    return float(np.average(np.abs(confidence - right), weights=counts))
