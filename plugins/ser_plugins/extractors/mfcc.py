"""Mel-frequency cepstral coefficients (Davis and Mermelstein, 1980)."""

import numpy as np
from scipy import fft

from ser_core.audio import RATE
from ser_core.audio.spectrum import frame, mel_filterbank, noise_power, power_spectrum, pre_emphasise
from ser_core.errors import SerError
from ser_core.plugin import Extractor, Features, Stage, param
from ser_plugins.signal.narrowband import TOP_HZ
from ser_plugins.signal.statistics import MOMENTS, deltas, moments, name_statistics

_HOP = 160


class Mfcc(Extractor):
    """Mel-frequency cepstral coefficients: five statistics of the spectrum's shape."""

    coefficients: int = param(12, "Kerkeni takes 12, Utane 13. The first is the frame's level.", low=1, high=40)
    pre_emphasis: float = param(0.0, "Lifts high frequencies. Utane uses it; 0.97 is usual.", low=0, high=1)
    deltas: bool = param(False, "Add each coefficient's rate of change.")
    bands: int = param(64, "Number of mel filters.", low=8, high=128)
    window_ms: int = param(32, "Length of a frame.", low=10, high=64)
    high_hz: float = param(
        TOP_HZ, "Upper edge of the top filter. Higher, the sample rate starts to matter.", low=1000, high=8000
    )
    floor_db: float = param(33.0, "Hides noise this far below the speech. 100 hides nothing.", low=10, high=100)

    def frame_hop(self) -> float:
        return _HOP / RATE

    def frame_names(self) -> list[str]:
        names = [f"c{index}" for index in range(self.coefficients)]
        return names + [f"delta_{name}" for name in names if self.deltas]

    def names(self) -> list[str]:
        return name_statistics(self.frame_names(), MOMENTS)

    def extract(self, samples: np.ndarray) -> Features:
        frames = self._cepstra(self._log_mel(self._power(samples)))
        return Features(moments(frames), frames)

    def stages(self, samples: np.ndarray) -> list[Stage]:
        power, hop = self._power(samples), self.frame_hop()
        log_mel = self._log_mel(power)
        hz = [f"{value:.0f} Hz" for value in np.linspace(0, RATE / 2, power.shape[1])]
        return [
            Stage("Power spectrum", _decibels(power), hop, hz, "dB"),
            Stage("Mel bands", log_mel, hop, [f"band {band + 1}" for band in range(self.bands)], "dB"),
            Stage("Cepstral coefficients", self._cepstra(log_mel), hop, self.frame_names()),
        ]

    def _power(self, samples: np.ndarray) -> np.ndarray:
        length = self.window_ms * RATE // 1000
        frames = frame(pre_emphasise(samples, coefficient=self.pre_emphasis), length=length, hop=_HOP)
        floor = noise_power(length, below_db=self.floor_db) * (1 + self.pre_emphasis**2)
        return power_spectrum(frames, size=512 if length <= 512 else 1024) + floor

    def _log_mel(self, power: np.ndarray) -> np.ndarray:
        return _decibels(power @ mel_filterbank(bands=self.bands, size=2 * power.shape[1] - 2, high=self.high_hz))

    def _cepstra(self, log_mel: np.ndarray) -> np.ndarray:
        if self.coefficients > self.bands:
            raise SerError(f"mfcc.coefficients ({self.coefficients}) cannot exceed mfcc.bands ({self.bands})")
        cepstra = fft.dct(log_mel, norm="ortho")[:, : self.coefficients]
        return np.hstack([cepstra, deltas(cepstra)]) if self.deltas else cepstra


def _decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(np.maximum(power, max(1e-10, power.max() * 1e-8)))
