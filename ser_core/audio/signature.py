"""A short description of a recording that survives re-encoding, and tells two takes apart."""

from collections.abc import Iterator, Sequence

import numpy as np

from ser_core.audio import RATE
from ser_core.audio.spectrum import frame, mel_filterbank, power_spectrum

SIGNATURE = 1  # part of cache keys
_RIPPLE, _BANDS, _FRAMES = 128, 14, 128
_LIKE_SPECTRUM, _SAME_COURSE = 0.72, 0.82
_CANDIDATES = 8
_BLOCK = 256


def describe_sound(speech: np.ndarray) -> tuple[np.ndarray, int]:
    """The signature, and the bandwidth in Hz.

    The signature is the ripple of the long-term spectrum, which finds candidates wherever the
    clip was trimmed, then the course of a few bands in time, which confirms them.
    """
    power = power_spectrum(frame(speech, length=1024, hop=256), size=1024)
    spectrum = power.sum(axis=0)
    curve = np.log(spectrum[6 : 14 + _RIPPLE] + 1e-4 * spectrum.max())
    ripple = _unit(curve[4:-4] - np.convolve(curve, np.ones(9) / 9, "valid"))
    bands = power[2 : 2 + _FRAMES] @ mel_filterbank(bands=_BANDS, size=1024, low=150, high=3200)
    course = np.diff(np.sqrt(bands / (bands.max(axis=0) + 1e-3 * bands.max() + 1e-12)), axis=0)[:-2]
    audible = np.flatnonzero(spectrum > 1e-6 * spectrum.max())
    return np.concatenate([ripple, _unit(course.ravel())]), int(audible[-1] * RATE / 1024)


def same_takes(signatures: Sequence[np.ndarray]) -> Iterator[tuple[int, int]]:
    """Pairs of signatures that are of one recording."""
    ripples = np.array([signature[:_RIPPLE] for signature in signatures], np.float32)
    for start in range(0, len(ripples), _BLOCK):
        likeness = ripples[start : start + _BLOCK] @ ripples[start:].T
        for offset, row in enumerate(likeness):
            later = offset + 1 + np.flatnonzero(row[offset + 1 :] > _LIKE_SPECTRUM)
            for other in later[np.argsort(-row[later])[:_CANDIDATES]]:
                if _course_match(signatures[start + offset], signatures[start + other]) > _SAME_COURSE:
                    yield start + offset, start + other


def _course_match(first: np.ndarray, second: np.ndarray) -> float:
    """The correlation of two courses at their best alignment, which may fall between two frames."""
    a, b = (each[_RIPPLE:].astype(np.float32).reshape(-1, _BANDS) for each in (first, second))
    by_lag = np.bincount(np.subtract.outer(np.arange(len(a)), np.arange(len(b)) - len(b)).ravel(), (a @ b.T).ravel())
    return float(4 * np.fft.irfft(np.fft.rfft(by_lag, 2 * _FRAMES), 8 * _FRAMES).max())


def _unit(values: np.ndarray) -> np.ndarray:
    return values / (np.linalg.norm(values) + 1e-9)
