"""An extractor: parameters, names and one method."""

import numpy as np

from ser_core.audio.spectrum import frame, mel_filterbank, power_spectrum
from ser_core.plugin import Extractor, Features, param


class Bands(Extractor):
    """The level in a few broad frequency bands."""

    count: int = param(8, "Number of bands.", low=2, high=40)

    def frame_hop(self) -> float:
        return 0.02

    def frame_names(self) -> list[str]:
        return [f"band{band + 1}" for band in range(self.count)]

    def names(self) -> list[str]:
        return [f"{name}_{statistic}" for statistic in ("mean", "deviation") for name in self.frame_names()]

    def extract(self, samples: np.ndarray) -> Features:
        power = power_spectrum(frame(samples, length=512, hop=320))
        frames = 10 * np.log10(power @ mel_filterbank(bands=self.count) + 1e-8)
        return Features(np.concatenate([frames.mean(axis=0), frames.std(axis=0)]), frames)
