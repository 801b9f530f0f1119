"""The one path from decoded audio to what extractors see: training, files and microphone alike."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ser_core.audio import RATE, SPEECH_RMS
from ser_core.errors import AudioError
from ser_core.limits import MIN_CLIP_SECONDS

PREPARATION = 1  # part of cache keys and models: raise it when prepare() gives other samples
BLOCK = RATE // 100
SILENCE_DB = -80.0
_MIN_SAMPLES = int(MIN_CLIP_SECONDS * RATE)
_MARGIN_BLOCKS = 10
_MIN_SOUND_BLOCKS = 10


def prepare(samples: np.ndarray) -> np.ndarray:
    """Trim leading and trailing silence, remove any offset and normalise the level.

    Raises AudioError where the clip is silent or too short.
    """
    if len(samples) < _MIN_SAMPLES - BLOCK:
        raise AudioError(f"too short: {len(samples) / RATE:.2f} s, and {MIN_CLIP_SECONDS} s is the least")
    sounding = samples != 0
    # Starting the blocks at the first sound makes digital silence change nothing at all.
    samples = samples[sounding.argmax() : len(samples) - sounding[::-1].argmax()]
    start, end = _sound_span(block_levels(samples))
    speech = samples[start * BLOCK : end * BLOCK]
    speech = speech - speech.mean()
    speech *= SPEECH_RMS / speech.std(dtype=np.float64)
    return np.pad(speech, (0, max(0, _MIN_SAMPLES - len(speech)))).astype(np.float32, copy=False)


def block_levels(samples: np.ndarray) -> np.ndarray:
    """Level of each 10 ms in dB of full scale, median-smoothed so that a click does not count."""
    blocks = np.pad(samples, (0, -len(samples) % BLOCK), mode="edge").reshape(-1, BLOCK)
    power = np.concatenate([blocks[i : i + 4096].var(axis=1) for i in range(0, len(blocks), 4096)])
    levels = 10 * np.log10(np.pad(power, 2) + 1e-14)
    return np.sort(sliding_window_view(levels, 5), axis=1)[:, 2]


def _sound_span(levels: np.ndarray) -> tuple[int, int]:
    peak = levels.max()
    if peak < SILENCE_DB or (peak < -50 and peak - np.percentile(levels, 10) < 5):
        raise AudioError("no speech heard: the recording is silent")
    # The noise floor is measured inside the audible span, so added silence cannot move it.
    first, last = np.flatnonzero(levels > peak - 40)[[0, -1]]
    audible = levels[first : last + 1]
    floor = np.sort(audible)[len(audible) // 20]
    start, end = first + np.flatnonzero(audible > min(floor + 6, peak - 12))[[0, -1]]
    if last - first + 1 < _MIN_SOUND_BLOCKS:
        raise AudioError(f"too short: the sound lasts {(last - first + 1) / 100:.2f} s")
    return max(first, start - _MARGIN_BLOCKS), min(last, end + _MARGIN_BLOCKS) + 1
