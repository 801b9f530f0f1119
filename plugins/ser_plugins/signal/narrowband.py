"""The band that every recording has.

Classic features look no higher. Otherwise a clip saved at 8 kHz, or sent through a headset,
would get another answer than the original.
"""

import numpy as np
import soxr

from ser_core.audio import RATE, SPEECH_RMS

NARROW_RATE = 8_000
TOP_HZ = 3_650.0
HOP = NARROW_RATE // 100


def narrowed(samples: np.ndarray) -> np.ndarray:
    """The clip at NARROW_RATE, levelled again."""
    narrow = soxr.resample(samples, RATE, NARROW_RATE)
    return narrow * (SPEECH_RMS / max(float(narrow.std()), 1e-6))


def bins_up_to_top(size: int) -> int:
    """How many bins of an FFT of narrowed samples lie in the band."""
    return int(TOP_HZ * size / NARROW_RATE) + 1
