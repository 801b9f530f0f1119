"""Linear prediction cepstral coefficients (Atal, 1974)."""

import numpy as np

from ser_core.audio import RATE
from ser_core.audio.spectrum import frame, power_spectrum, pre_emphasise
from ser_core.plugin import Extractor, Features, param
from ser_plugins.signal.lpc import cepstra, linear_prediction
from ser_plugins.signal.statistics import MOMENTS, moments, name_statistics

_HOP = 160


class Lpcc(Extractor):
    """Linear prediction cepstral coefficients: the vocal tract as an all-pole filter."""

    coefficients: int = param(12, "Number of cepstral coefficients.", low=1, high=40)
    order: int = param(16, "Number of poles.", low=4, high=40)
    pre_emphasis: float = param(0.97, "Lifts high frequencies before the fit.", low=0, high=1)

    def frame_hop(self) -> float:
        return _HOP / RATE

    def frame_names(self) -> list[str]:
        return [f"c{index + 1}" for index in range(self.coefficients)]

    def names(self) -> list[str]:
        return name_statistics(self.frame_names(), MOMENTS)

    def extract(self, samples: np.ndarray) -> Features:
        power = power_spectrum(frame(pre_emphasise(samples, coefficient=self.pre_emphasis), length=400, hop=_HOP))
        frames = cepstra(linear_prediction(power, order=self.order), count=self.coefficients)
        return Features(moments(frames), frames)
