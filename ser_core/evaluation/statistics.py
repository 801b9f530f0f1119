"""Confidence intervals and paired tests. Inputs are stacks of confusion matrices, one per speaker or split."""

import numpy as np

from ser_core.evaluation.metrics import uar

MIN_SPEAKERS = 5


def interval(by_speaker: np.ndarray, level: float = 0.95) -> tuple[float, float]:
    """Jackknife-t interval of the pooled UAR."""
    from scipy.special import stdtrit

    margin = stdtrit(len(by_speaker) - 1, (1 + level) / 2) * _jackknife_error(_left_out(by_speaker))
    centre = uar(by_speaker.sum(axis=0))
    return max(0.0, float(centre - margin)), min(1.0, float(centre + margin))


def jackknife_test(first: np.ndarray, second: np.ndarray) -> float:
    """The p-value of a difference in pooled UAR, leaving out one speaker at a time."""
    difference = uar(first.sum(axis=0)) - uar(second.sum(axis=0))
    return _two_sided(float(difference), _jackknife_error(_left_out(first) - _left_out(second)), len(first) - 1)


def corrected_t_test(first: np.ndarray, second: np.ndarray, test_to_train: float) -> float:
    """The p-value of a difference over splits whose training sets overlap (Nadeau and Bengio, 2003)."""
    differences = uar(first) - uar(second)
    error = np.sqrt(differences.var(ddof=1) * (1 / len(differences) + test_to_train))
    return _two_sided(float(differences.mean()), float(error), len(differences) - 1)


def holm(p_values: list[float]) -> list[float]:
    """Corrected so that the chance of any false alarm among them all stays at the stated level."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()


def _left_out(stack: np.ndarray) -> np.ndarray:
    return uar(stack.sum(axis=0) - stack)


def _jackknife_error(estimates: np.ndarray) -> float:
    return float(np.sqrt((len(estimates) - 1) * estimates.var()))


def _two_sided(difference: float, error: float, freedom: int) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(difference) / max(error, 1e-9)))
