"""Prosody and voice quality (Utane and Nalbalwar, 2013, with measures from GeMAPS, Eyben and others, 2016)."""

from functools import cache

import numpy as np

from ser_core.audio import SPEECH_RMS
from ser_core.audio.spectrum import frame, noise_power, power_spectrum
from ser_core.plugin import Extractor, Features, param
from ser_plugins.signal.lpc import formants, linear_prediction
from ser_plugins.signal.narrowband import HOP, NARROW_RATE, TOP_HZ, bins_up_to_top, narrowed
from ser_plugins.signal.pitch import SIZE, WINDOW, Pitch, track_pitch
from ser_plugins.signal.statistics import SHAPE, deltas, name_statistics, shape

_FORMANT_BINS = bins_up_to_top(SIZE)
_BAND_EDGES_HZ = (50, 300, 500, 1000, 2000, 2800, TOP_HZ)
_OVERALL = ("intensity", "energy", "amplitude", "zero_crossings", "flux")
_VOICED = ("pitch", "harmonicity", "f1", "f2", "f3", "h1_h2", "h1_level", "alpha_ratio", "low_band", "high_band")
_CLIP = (
    "duration",
    "voiced_share",
    "syllable_rate",
    "voiced_run_rate",
    "voiced_run_length",
    "pause_share",
    "pause_rate",
    "jitter",
    "shimmer",
    "pitch_rising_share",
    "pitch_peak_position",
    "intensity_peak_position",
)


class Prosody(Extractor):
    """Pitch, loudness, rhythm, formants and voice quality, with statistics of their contours."""

    low_hz: float = param(65.0, "Lowest pitch to look for.", low=55, high=200)
    high_hz: float = param(600.0, "Highest pitch to look for.", low=250, high=1000)
    floor_db: float = param(36.0, "Hides noise this far below the speech.", low=10, high=100)

    def frame_hop(self) -> float:
        return HOP / NARROW_RATE

    def frame_names(self) -> list[str]:
        return [*_OVERALL, *_VOICED, "voiced", "pitch_slope", "intensity_slope"]

    def names(self) -> list[str]:
        voiced = name_statistics([*_VOICED, "voiced_intensity", "pitch_slope"], SHAPE)
        return [*name_statistics(_OVERALL, SHAPE), *voiced, *_CLIP]

    def extract(self, samples: np.ndarray) -> Features:
        samples = narrowed(samples)
        power = power_spectrum(frame(samples, length=WINDOW, hop=HOP), size=SIZE)
        pitch = track_pitch(power, low=self.low_hz, high=self.high_hz)
        power += noise_power(WINDOW, below_db=self.floor_db)
        bands = power @ _band_sums()
        overall, voice = _overall_contours(samples, bands), _voice_contours(power, bands, pitch)
        intensity, semitones = overall[:, 0], voice[:, 0]
        slopes = deltas(np.column_stack([semitones, intensity]))
        voiced = np.column_stack([voice, intensity, slopes[:, 0]])[
            pitch.voiced if pitch.voiced.sum() > 1 else slice(None)
        ]
        vector = np.concatenate([shape(overall), shape(voiced), _clip_measures(intensity, overall[:, 2], pitch)])
        return Features(vector, np.column_stack([overall, voice, pitch.voiced, slopes]))


def _overall_contours(samples: np.ndarray, bands: np.ndarray) -> np.ndarray:
    blocks = frame(samples, length=HOP, hop=HOP)
    total = bands.sum(axis=1)
    signs = blocks > 0.05 * SPEECH_RMS  # a little off zero, so that faint hiss does not count
    crossings = (signs[:, 1:] != signs[:, :-1]).sum(axis=1) / HOP
    amplitude = np.abs(blocks).max(axis=1)
    amplitude[1:] = np.maximum(amplitude[1:], amplitude[:-1])  # 20 ms holds a whole period
    loudness = bands**0.25
    flux = np.abs(np.diff(loudness, axis=0, prepend=loudness[:1])).mean(axis=1)
    return np.column_stack([10 * np.log10(total), np.sqrt(total) / HOP, amplitude, crossings, flux])


def _voice_contours(power: np.ndarray, bands: np.ndarray, pitch: Pitch) -> np.ndarray:
    """Pitch in semitones above 27.5 Hz, formants in Hz, and the rest in dB."""
    periodicity = np.clip(pitch.periodicity, 0.01, 0.999)
    envelope = linear_prediction(power[:, :_FORMANT_BINS] * _pre_emphasis(), order=8)
    harmonics = np.rint(pitch.hz[:, None] * [1, 2] * SIZE / NARROW_RATE).astype(int)
    total = bands.sum(axis=1)
    first, second = np.take_along_axis(power, harmonics, axis=1).T
    alpha = bands[:, 3:].sum(axis=1) / bands[:, :3].sum(axis=1)
    ratios = np.column_stack(
        [first / second, first / total, alpha, bands[:, :2].sum(axis=1) / total, bands[:, 4:].sum(axis=1) / total]
    )
    return np.column_stack(
        [
            12 * np.log2(pitch.hz / 27.5),
            10 * np.log10(periodicity / (1 - periodicity)),
            formants(envelope, nyquist=(_FORMANT_BINS - 1) * NARROW_RATE / SIZE),
            10 * np.log10(ratios),
        ]
    )


def _clip_measures(intensity: np.ndarray, amplitude: np.ndarray, pitch: Pitch) -> list[float]:
    """Rhythm, and jitter and shimmer from frame to frame."""
    frames, voiced = len(intensity), pitch.voiced
    seconds = frames * HOP / NARROW_RATE
    smooth = np.convolve(intensity - intensity.min(), np.hanning(9), "same")
    nuclei = (smooth[1:-1] > smooth[:-2]) & (smooth[1:-1] >= smooth[2:]) & voiced[1:-1]
    runs, quiet = _run_lengths(voiced), _run_lengths(intensity < intensity.max() - 28)
    pauses = quiet[quiet >= 10]
    inside = voiced[2:] & voiced[1:-1] & voiced[:-2]
    wobble = np.abs(np.diff(np.log(np.column_stack([pitch.hz, amplitude + 1e-4])), 2, axis=0))[inside]
    jitter, shimmer = wobble.sum(axis=0) / max(len(wobble), 1)
    rising = (np.diff(pitch.hz)[1:] > 0)[inside].sum() / max(inside.sum(), 1)
    return [
        np.log(seconds),
        voiced.mean(),
        nuclei.sum() / seconds,
        len(runs) / seconds,
        runs.sum() / max(len(runs), 1) / 100,
        pauses.sum() / frames,
        len(pauses) / seconds,
        jitter,
        shimmer,
        rising,
        pitch.hz.argmax() / frames,
        intensity.argmax() / frames,
    ]


def _run_lengths(mask: np.ndarray) -> np.ndarray:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[1::2] - edges[::2]


@cache
def _band_sums() -> np.ndarray:
    band = np.searchsorted(_BAND_EDGES_HZ, np.fft.rfftfreq(SIZE, 1 / NARROW_RATE))
    return (band[:, None] == np.arange(1, len(_BAND_EDGES_HZ))).astype(np.float32)


@cache
def _pre_emphasis() -> np.ndarray:
    return (np.abs(1 - 0.97 * np.exp(-2j * np.pi * np.arange(_FORMANT_BINS) / SIZE)) ** 2).astype(np.float32)
