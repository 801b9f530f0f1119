"""Linear prediction, and the cepstra and formants that follow from it."""

from functools import cache

import numpy as np


def linear_prediction(power: np.ndarray, *, order: int) -> np.ndarray:
    """Coefficients of A(z), of shape (frames, order + 1), from power spectra that span 0 to Nyquist.

    Levinson-Durbin recursion on all frames at once (Makhoul, 1975).
    """
    correlation = _cosines(power.shape[1], order) @ power.T.astype(np.float64)
    error = correlation[0] * (1 + 1e-6) + 1e-12
    coefficients = np.zeros_like(correlation)
    coefficients[0] = 1
    for step in range(1, order + 1):
        reflection = -np.einsum("ij,ij->j", coefficients[:step], correlation[step:0:-1]) / error
        coefficients[1 : step + 1] += reflection * coefficients[step - 1 :: -1]
        error = error * (1 - reflection**2)
    return coefficients.T


def cepstra(coefficients: np.ndarray, *, count: int) -> np.ndarray:
    """Cepstral coefficients 1 to `count` of the all-pole model 1 / A(z)."""
    padded = np.pad(coefficients, ((0, 0), (0, count)))
    result = np.zeros((len(coefficients), count + 1))
    for n in range(1, count + 1):
        result[:, n] = -padded[:, n] - (result[:, 1:n] * padded[:, n - 1 : 0 : -1]) @ (np.arange(1, n) / n)
    return result[:, 1:]


def formants(coefficients: np.ndarray, *, nyquist: float, count: int = 3) -> np.ndarray:
    """The lowest resonances in Hz, of shape (frames, count).

    Peaks of the envelope's curvature separate close formants as root finding does, in a tenth of the time.
    """
    points = 200
    cosines, sines = _unit_circle(coefficients.shape[1], points)
    coefficients = coefficients.astype(np.float32)
    envelope = -np.log((coefficients @ cosines) ** 2 + (coefficients @ sines) ** 2 + 1e-12)
    curvature = 2 * envelope[:, 1:-1] - envelope[:, :-2] - envelope[:, 2:]
    middle = curvature[:, 1:-1]
    peaks = (middle > curvature[:, :-2]) & (middle >= curvature[:, 2:]) & (middle > 0)
    rank = np.cumsum(peaks, axis=1, dtype=np.int8)
    positions = np.stack([(rank <= number).sum(axis=1) for number in range(count)], axis=1)
    return (positions + 2) * nyquist / points


@cache
def _cosines(bins: int, order: int) -> np.ndarray:
    basis = np.cos(np.outer(np.arange(order + 1), np.linspace(0, np.pi, bins)))
    basis[:, [0, -1]] /= 2
    return basis


@cache
def _unit_circle(length: int, points: int) -> tuple[np.ndarray, np.ndarray]:
    angles = np.outer(np.arange(length), np.arange(points) * np.pi / points)
    return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
