"""Linear prediction cepstral coefficients (Atal, 1974)."""

import numpy as np

from ser_core.audio.spectrum import frame, noise_power, power_spectrum, pre_emphasise
from ser_core.plugin import Extractor, Features, param
from ser_plugins.signal.lpc import cepstra, linear_prediction
from ser_plugins.signal.narrowband import HOP, NARROW_RATE, bins_up_to_top, narrowed
from ser_plugins.signal.statistics import MOMENTS, moments, name_statistics

_WINDOW, _SIZE = 200, 256


class Lpcc(Extractor):
    """Linear prediction cepstral coefficients: the vocal tract as an all-pole filter."""

    coefficients: int = param(12, "Number of cepstral coefficients.", low=1, high=40)
    order: int = param(12, "Number of poles.", low=4, high=40)
    pre_emphasis: float = param(0.97, "Lifts high frequencies before the fit.", low=0, high=1)
    floor_db: float = param(30.0, "Hides noise this far below the speech.", low=10, high=100)

    def frame_hop(self) -> float:
        return HOP / NARROW_RATE

    def frame_names(self) -> list[str]:
        return [f"c{index + 1}" for index in range(self.coefficients)]

    def names(self) -> list[str]:
        return name_statistics(self.frame_names(), MOMENTS)

    def extract(self, samples: np.ndarray) -> Features:
        emphasised = pre_emphasise(narrowed(samples), coefficient=self.pre_emphasis)
        power = power_spectrum(frame(emphasised, length=_WINDOW, hop=HOP), size=_SIZE)[:, : bins_up_to_top(_SIZE)]
        power += noise_power(_WINDOW, below_db=self.floor_db)
        frames = cepstra(linear_prediction(power, order=self.order), count=self.coefficients)
        return Features(moments(frames), frames)
