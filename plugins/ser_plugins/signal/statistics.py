"""Statistics that turn contours into a clip's vector."""

from collections.abc import Iterable

import numpy as np

MOMENTS = ("mean", "deviation", "kurtosis", "skewness", "median")
SHAPE = ("mean", "deviation", "p10", "median", "p90", "range", "slope", "change")


def name_statistics(contours: Iterable[str], statistics: Iterable[str]) -> list[str]:
    """Names in the order of `moments` and `shape`."""
    contours = list(contours)
    return [f"{contour}_{statistic}" for statistic in statistics for contour in contours]


def moments(frames: np.ndarray) -> np.ndarray:
    """MOMENTS of each column of (time, contours), flattened."""
    mean, deviation = frames.mean(axis=0), frames.std(axis=0)
    standard = (frames - mean) / (deviation + 1e-6)
    squared = standard * standard
    kurtosis, skewness = (squared * squared).mean(axis=0) - 3, (squared * standard).mean(axis=0)
    return np.concatenate([mean, deviation, kurtosis, skewness, percentiles(frames, [0.5])[0]])


def shape(frames: np.ndarray) -> np.ndarray:
    """SHAPE of each column, flattened. `slope` is the trend over the clip, `change` the mean step."""
    if len(frames) < 2:
        return np.zeros(len(SHAPE) * frames.shape[1])
    low, median, high = percentiles(frames, [0.1, 0.5, 0.9])
    time = np.linspace(-0.5, 0.5, len(frames))
    slope, change = time @ frames / (time @ time), np.abs(frames[1:] - frames[:-1]).mean(axis=0)
    return np.concatenate([frames.mean(axis=0), frames.std(axis=0), low, median, high, high - low, slope, change])


def percentiles(frames: np.ndarray, shares: list[float]) -> np.ndarray:
    """Nearest-rank percentiles along time: several times quicker than numpy's on a short clip."""
    return np.sort(frames, axis=0)[[round(share * (len(frames) - 1)) for share in shares]]


def deltas(frames: np.ndarray) -> np.ndarray:
    """The regression slope over five frames."""
    padded = np.concatenate([frames[[0, 0]], frames, frames[[-1, -1]]])
    return (2 * (padded[4:] - padded[:-4]) + padded[3:-1] - padded[1:-3]) / 10
