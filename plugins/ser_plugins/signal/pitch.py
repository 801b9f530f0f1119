"""Pitch and periodicity by normalised autocorrelation (after Boersma, 1993)."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ser_core.audio.spectrum import hann
from ser_plugins.signal.narrowband import NARROW_RATE

WINDOW, SIZE = 320, 512  # the frames of narrowed samples that track_pitch expects
_BINS = 160  # up to 2.5 kHz, where harmonics are clear
_LAGS = 192


class Pitch(NamedTuple):
    hz: np.ndarray  # interpolated across unvoiced frames
    periodicity: np.ndarray
    voiced: np.ndarray


def track_pitch(power: np.ndarray, *, low: float = 65, high: float = 600) -> Pitch:
    """Pitch per frame, from power spectra of WINDOW samples at FFT size SIZE."""
    octaves, basis = _lag_basis(low, high)
    band = power[:, :_BINS]
    energy = band[:, 3:].sum(axis=1)
    correlation = band @ basis / (energy[:, None] + 1e-6 * energy.max() + 1e-20)
    middle = correlation[:, 1:-1]
    is_peak = (middle > correlation[:, :-2]) & (middle >= correlation[:, 2:])
    # Every multiple of the period correlates too, so the higher pitch gets a small bonus.
    strength = np.where(is_peak, np.minimum(middle, 1) + 0.04 * (octaves[1:-1] - octaves[0]), np.float32(-1))
    rows, loud = np.arange(len(power)), energy > 10**-3.2 * energy.max()
    best = strength.argmax(axis=1) + 1
    sure = loud & (correlation[rows, best] > 0.7)
    if sure.sum() > 2:  # choose again near the running median, which undoes octave jumps
        known = octaves[best[sure]]
        around = np.sort(known.take(np.arange(len(known))[:, None] + np.arange(-6, 7), mode="clip"), axis=1)[:, 6]
        expected = np.interp(rows, rows[sure], around).astype(np.float32)
        best = (strength - 0.35 * np.maximum(np.abs(octaves[1:-1] - expected[:, None]) - 0.2, 0)).argmax(axis=1) + 1
    before, peak, after = (correlation[rows, best + step] for step in (-1, 0, 1))
    offset = np.clip(0.5 * (before - after) / np.minimum(before - 2 * peak + after, -1e-9), -1, 1)
    pitch = octaves[best] + offset * (octaves[1] - octaves[0])
    voiced = loud & (peak > 0.5) & is_peak[rows, best - 1]
    steady = voiced[1:] & voiced[:-1] & (np.abs(np.diff(pitch)) < 0.15)
    voiced = np.append(steady, False) | np.append(False, steady)
    pitch = np.interp(rows, rows[voiced], pitch[voiced]) if voiced.any() else np.full(len(rows), np.log2(150))
    return Pitch(2**pitch, np.clip(peak, 0, 1), voiced)


@cache
def _lag_basis(low: float, high: float) -> tuple[np.ndarray, np.ndarray]:
    """Cosines that give the autocorrelation at log-spaced pitches, corrected for the window's own."""
    octaves = np.linspace(np.log2(low), np.log2(high), _LAGS)
    lags = NARROW_RATE / 2**octaves
    window = np.correlate(hann(WINDOW), hann(WINDOW), "full")[WINDOW - 1 :]
    basis = np.cos(2 * np.pi * np.outer(np.arange(_BINS), lags) / SIZE) / np.interp(
        lags, np.arange(WINDOW), window / window[0]
    )
    basis[:3] = 0  # rumble
    return octaves.astype(np.float32), basis.astype(np.float32)
