"""Empirical mode decomposition (Huang and others, 1998), with no Fourier transform anywhere."""

import numpy as np

from ser_core.audio import SPEECH_RMS
from ser_core.audio.spectrum import frame
from ser_core.plugin import Extractor, Features, Stage, param
from ser_plugins.signal.narrowband import HOP, NARROW_RATE, narrowed
from ser_plugins.signal.statistics import MOMENTS, moments, name_statistics

_FLOOR = 1e-4 * SPEECH_RMS**2  # of Teager energy: hides faint noise


class Emd(Extractor):
    """Empirical modes, with the instantaneous energy and frequency of each."""

    cost = 0.015

    modes: int = param(5, "Modes to take, from the fastest down.", low=1, high=12)
    siftings: int = param(4, "Times that the envelopes' mean is removed, per mode.", low=1, high=20)

    def frame_hop(self) -> float:
        return HOP / NARROW_RATE

    def frame_names(self) -> list[str]:
        return [f"mode{mode + 1}_{value}" for mode in range(self.modes) for value in ("energy", "frequency")]

    def names(self) -> list[str]:
        return name_statistics(self.frame_names(), MOMENTS)

    def extract(self, samples: np.ndarray) -> Features:
        modes = decompose(narrowed(samples), modes=self.modes, siftings=self.siftings)
        frames = np.hstack([_energy_and_frequency(mode) for mode in modes])
        return Features(moments(frames), frames)

    def stages(self, samples: np.ndarray) -> list[Stage]:
        modes = decompose(narrowed(samples), modes=self.modes, siftings=self.siftings).T
        names = [f"mode {mode + 1}" for mode in range(self.modes)]
        return [Stage("Empirical modes", modes, 1 / NARROW_RATE, names), *super().stages(samples)]


def decompose(samples: np.ndarray, *, modes: int, siftings: int) -> np.ndarray:
    """Intrinsic mode functions of shape (modes, samples), all zero once no oscillation is left."""
    result, rest = np.zeros((modes, len(samples))), samples.astype(np.float64)
    for index in range(modes):
        mode = rest
        for sifting in range(siftings):
            upper, lower = _envelope(mode), _envelope(-mode)
            if upper is None or lower is None:
                if not sifting:
                    return result
                break
            mode = mode - (upper - lower) / 2
        result[index], rest = mode, rest - mode
    return result


def _envelope(signal: np.ndarray) -> np.ndarray | None:
    """A cubic spline through the maxima, held level to both ends."""
    from scipy.interpolate import CubicSpline

    peaks = np.flatnonzero((signal[1:-1] > signal[:-2]) & (signal[1:-1] >= signal[2:])) + 1
    if len(peaks) < 2:
        return None
    spline = CubicSpline(peaks, signal[peaks], bc_type="natural")
    return spline(np.clip(np.arange(len(signal)), peaks[0], peaks[-1]))


def _energy_and_frequency(mode: np.ndarray) -> np.ndarray:
    """Teager energy in dB and frequency in octaves per frame, by energy separation (Maragos and others, 1993)."""
    signals = np.pad(np.stack([mode, np.gradient(mode)]), ((0, 0), (1, 1)))
    teager = np.abs(signals[:, 1:-1] ** 2 - signals[:, :-2] * signals[:, 2:])
    energy, derivative = frame(teager, length=200, hop=HOP).mean(axis=-1) + 1e-12
    hz = np.arcsin(np.sqrt(np.minimum(derivative / energy, 1))) * NARROW_RATE / (2 * np.pi)
    return np.column_stack([10 * np.log10(energy + _FLOOR), np.log2(hz + 1)])
