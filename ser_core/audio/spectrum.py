"""Short-time analysis that extractors and speech detection share."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from ser_core.audio import RATE, SPEECH_RMS


def frame(samples: np.ndarray, *, length: int, hop: int) -> np.ndarray:
    """Centred frames of the last axis, as a view of shape (..., 1 + time // hop, length)."""
    time = samples.shape[-1]
    padded = np.zeros((*samples.shape[:-1], time + length), samples.dtype)
    padded[..., length // 2 : length // 2 + time] = samples
    return sliding_window_view(padded, length, axis=-1)[..., ::hop, :]


@cache
def hann(length: int) -> np.ndarray:
    """The periodic Hann window."""
    return np.hanning(length + 1)[:-1].astype(np.float32)


def power_spectrum(frames: np.ndarray, *, size: int = 512) -> np.ndarray:
    """Power of Hann-windowed frames, of shape (frames, size // 2 + 1)."""
    windowed = np.zeros((len(frames), size), np.float32)
    np.multiply(frames, hann(frames.shape[1]), out=windowed[:, : frames.shape[1]])
    power = np.abs(fft.rfft(windowed))
    return np.square(power, out=power)


def noise_power(length: int, *, below_db: float) -> float:
    """What `power_spectrum` gives in each bin for white noise this far below prepared speech."""
    return float(np.square(hann(length)).sum()) * SPEECH_RMS**2 * 10 ** (-below_db / 10)


def pre_emphasise(samples: np.ndarray, *, coefficient: float) -> np.ndarray:
    """y[n] = x[n] - coefficient * x[n - 1], which lifts high frequencies."""
    return np.concatenate([samples[:1], samples[1:] - coefficient * samples[:-1]])


@cache
def mel_filterbank(*, bands: int, size: int = 512, low: float = 0, high: float = RATE / 2) -> np.ndarray:
    """Triangles of equal area on Slaney's mel scale, of shape (size // 2 + 1, bands).

    Equal to `librosa.filters.mel`, whose import takes longer than a small corpus's features.
    """
    step = np.log(6.4) / 27
    limits = [hz * 3 / 200 if hz < 1000 else 15 + np.log(hz / 1000) / step for hz in (low, high)]
    mels = np.linspace(limits[0], limits[1], bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hz = np.fft.rfftfreq(size, 1 / RATE)[:, None]
    rising = (hz - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - hz) / (edges[2:] - edges[1:-1])
    return (np.maximum(0, np.minimum(rising, falling)) * 2 / (edges[2:] - edges[:-2])).astype(np.float32)
