"""Modulation spectral features (Wu, Falk and Chan, 2011), filtered in the frequency domain."""

from functools import lru_cache

import numpy as np
from scipy import fft

from ser_core.audio import RATE
from ser_core.audio.spectrum import frame
from ser_core.plugin import Extractor, Features, Stage, param
from ser_plugins.signal.narrowband import TOP_HZ

ENVELOPE_RATE = 500
_STEP = RATE // ENVELOPE_RATE
_RING = RATE * 6 // 10  # room for the slowest filter to die away before the FFT wraps round
_GRAIN = 4096  # few distinct FFT sizes, so that filter responses are reused


class ModulationSpectrum(Extractor):
    """Modulation spectrum: how fast the energy in each auditory band rises and falls."""

    bands: int = param(19, "Gammatone bands, evenly spaced in ERB.", low=4, high=40)
    low_hz: float = param(125.0, "Centre of the lowest band.", low=50, high=1000)
    high_hz: float = param(
        TOP_HZ, "Where the bands end. Higher, the sample rate starts to matter.", low=2000, high=8000
    )
    modulation_bands: int = param(5, "Modulation filters, evenly spaced in octaves.", low=2, high=10)
    slowest_hz: float = param(4.0, "Centre of the slowest modulation filter.", low=2, high=16)
    fastest_hz: float = param(64.0, "Centre of the fastest modulation filter.", low=20, high=100)
    q: float = param(2.0, "Sharpness of the modulation filters.", low=0.5, high=4)
    window_ms: int = param(256, "Length of a frame.", low=64, high=1024)
    hop_ms: int = param(64, "Time between frames.", low=16, high=256)
    floor_db: float = param(33.0, "Hides energies this far below the clip's mean.", low=10, high=100)

    def centres(self) -> np.ndarray:
        corner = 228.8  # where the ERB scale turns from linear to logarithmic
        return np.geomspace(self.low_hz + corner, self.high_hz + corner, self.bands, endpoint=False) - corner

    def modulation_centres(self) -> np.ndarray:
        return np.geomspace(self.slowest_hz, self.fastest_hz, self.modulation_bands)

    def frame_hop(self) -> float:
        return self.hop_ms * ENVELOPE_RATE // 1000 / ENVELOPE_RATE

    def frame_names(self) -> list[str]:
        return [f"{band:.0f}Hz_mod{rate:.3g}Hz" for band in self.centres() for rate in self.modulation_centres()]

    def names(self) -> list[str]:
        return self.frame_names()

    def extract(self, samples: np.ndarray) -> Features:
        envelopes = self._envelope_spectra(samples)
        filters = _modulation_filters(envelopes.shape[1], tuple(self.modulation_centres()), self.q)
        modulated = fft.irfft(envelopes[:, None] * filters)[..., : len(samples) // _STEP]
        frames = self.frame_energies(modulated.reshape(-1, modulated.shape[-1]))
        return Features(frames.mean(axis=0), frames)

    def frame_energies(self, modulated: np.ndarray) -> np.ndarray:
        """Each channel's log share of the frame's energy, from (channels, time) at ENVELOPE_RATE."""
        length, hop = self.window_ms * ENVELOPE_RATE // 1000, round(self.frame_hop() * ENVELOPE_RATE)
        energy = (frame(np.square(modulated), length=length, hop=hop) @ np.hamming(length).astype(np.float32) ** 2).T
        energy += energy.mean() * 10 ** (-self.floor_db / 10) + 1e-20
        return 10 * np.log10(energy / energy.sum(axis=1, keepdims=True))

    def stages(self, samples: np.ndarray) -> list[Stage]:
        envelopes = fft.irfft(self._envelope_spectra(samples))[:, : len(samples) // _STEP].T
        decibels = 20 * np.log10(np.maximum(envelopes / envelopes.max(), 1e-3))
        bands = [f"{centre:.0f} Hz" for centre in self.centres()]
        vector, frames = self.extract(samples)
        assert frames is not None
        rates = [f"{rate:.3g} Hz" for rate in self.modulation_centres()]
        return [
            Stage("Envelope of each auditory band", decibels, 1 / ENVELOPE_RATE, bands, "dB"),
            Stage("Energy per band and modulation rate", frames, self.frame_hop(), self.frame_names(), "dB"),
            Stage("Modulation spectrum", vector.reshape(self.bands, -1).T, None, bands, "dB", rates),
        ]

    def _envelope_spectra(self, samples: np.ndarray) -> np.ndarray:
        """The spectrum of each band's Hilbert envelope. Each band returns at just the rate that it needs."""
        size = _GRAIN * fft.next_fast_len(-(-(len(samples) + _RING) // _GRAIN), real=True)
        spectrum = fft.rfft(samples, size)
        groups = (_gammatone_slices if size < 40 * RATE else _gammatone_slices.__wrapped__)(size, tuple(self.centres()))
        kept = size // _STEP // 2 + 1
        return np.vstack([fft.rfft(np.abs(fft.ifft(spectrum[bins] * response)))[:, :kept] for bins, response in groups])


def bandwidth(centre: np.ndarray) -> np.ndarray:
    """Of a fourth-order gammatone filter, in Hz (Glasberg and Moore, 1990)."""
    return 1.019 * 24.7 * (4.37 * centre / 1000 + 1)


@lru_cache(maxsize=24)
def _gammatone_slices(size: int, centres: tuple[float, ...]) -> list[tuple[np.ndarray, np.ndarray]]:
    """FFT bins and the filter's response on them, for each group of bands that share a width."""
    hz = np.array(centres)
    widths = np.clip(2 ** np.ceil(np.log2(7 * bandwidth(hz) / ENVELOPE_RATE)), 2, _STEP // 2).astype(int) * (
        size // _STEP
    )
    groups = []
    for width in np.unique(widths):
        centre = hz[widths == width, None]
        bins = np.clip((centre * size / RATE).astype(int) - width // 2, 0, size // 2 - width) + np.arange(width)
        pole = np.exp(-2 * np.pi * bandwidth(centre) / RATE).astype(np.float32)
        angle = (2 * np.pi * (centre / RATE - bins / size)).astype(np.float32)
        section = (1 - pole) / (1 - pole * (np.cos(angle) + 1j * np.sin(angle)))
        groups.append((bins, np.square(np.square(section))))
    return groups


@lru_cache(maxsize=24)
def _modulation_filters(bins: int, centres: tuple[float, ...], q: float) -> np.ndarray:
    """Second-order band-pass responses, of shape (filters, bins)."""
    s = 1j * np.linspace(0, ENVELOPE_RATE / 2, bins) / np.array(centres)[:, None]
    return (s / q / (s * s + s / q + 1)).astype(np.complex64)
