"""Tell speech from noise, hum and silence, and find it in a long recording."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ser_core.audio import RATE
from ser_core.audio.prepare import BLOCK, SILENCE_DB, block_levels
from ser_core.audio.spectrum import frame, mel_filterbank, power_spectrum

_PAUSE_SECONDS = 0.5
_LONGEST_SECONDS = 12
_PAD_SECONDS = 0.12
_SHORTEST_SECONDS = 0.15


def is_speech(samples: np.ndarray) -> bool:
    """Judge a prepared clip. Noise and hum keep one timbre however their level moves; a beep has one partial."""
    power = power_spectrum(frame(samples[: 30 * RATE], length=512, hop=BLOCK))
    bands = sliding_window_view(power @ mel_filterbank(bands=12, low=100, high=3800), 8, axis=0).mean(axis=-1) + 1e-12
    total = bands.sum(axis=1)
    loud = total > total.max() / 30
    timbre_movement_db = np.sqrt(np.var(10 * np.log10(bands[loud] / total[loud, None] + 1e-4), axis=0).mean())
    spectra = power[3:-4][loud]
    bins_in_use = np.median((spectra[:, 3:128] > 1e-4 * spectra.max(axis=1, keepdims=True)).sum(axis=1))
    one_syllable = len(samples) < RATE // 2
    return bool(timbre_movement_db > (1.1 if one_syllable else 1.8) and bins_in_use > 9)


def find_utterances(samples: np.ndarray) -> list[tuple[float, float]]:
    """Start and end, in seconds, of each stretch of sound between pauses."""
    if not len(samples):
        return []
    levels = block_levels(samples)
    edges = np.flatnonzero(np.diff(levels > _thresholds(levels), prepend=False, append=False))
    per_second = RATE // BLOCK
    runs: list[list[int]] = []
    for start, end in edges.reshape(-1, 2).tolist():
        if end - start < 4:
            continue
        if runs and start - runs[-1][1] < _PAUSE_SECONDS * per_second:
            runs[-1][1] = end
        else:
            runs.append([start, end])
    pad, spans = int(_PAD_SECONDS * per_second), []
    for start, end in runs:
        if end - start < _SHORTEST_SECONDS * per_second:
            continue
        start, end, longest = max(0, start - pad), min(len(levels), end + pad), _LONGEST_SECONDS * per_second
        while end - start > longest:  # no pause: cut at the quietest moment
            cut = start + longest // 4 + int(levels[start + longest // 4 : start + longest * 3 // 4].argmin())
            spans.append((start, cut))
            start = cut
        spans.append((start, end))
    return [(start / per_second, min(end / per_second, len(samples) / RATE)) for start, end in spans]


def _thresholds(levels: np.ndarray) -> np.ndarray:
    """A little above the noise floor of the surrounding 20 seconds, which may change along the recording."""
    centres = np.arange(0, len(levels), 200)
    floors, peaks = np.array([np.percentile(levels[max(0, at - 1000) : at + 1000], [5, 99]) for at in centres]).T
    return np.interp(np.arange(len(levels)), centres, np.maximum(np.maximum(floors + 6, peaks - 50), SILENCE_DB))
