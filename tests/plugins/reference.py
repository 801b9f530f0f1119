"""The modulation spectrum as it is defined: the same filters, run in the time domain."""

import numpy as np
from scipy import fft, signal

from ser_plugins.extractors.ms import ENVELOPE_RATE, bandwidth


def modulation_spectrum(extractor, samples):
    padded, channels = np.pad(samples.astype(np.float64), (0, 800)), []
    for centre in extractor.centres():
        radius = np.exp(-2 * np.pi * bandwidth(centre) / 16_000)
        section = [1 - radius, 0, 0, 1, -radius * np.exp(2j * np.pi * centre / 16_000), 0]
        band = signal.sosfilt([section] * 4, padded).real
        envelope = np.abs(signal.hilbert(band, fft.next_fast_len(len(band))))[: len(samples)]
        for rate in extractor.modulation_centres():
            filtered = signal.lfilter(*signal.iirpeak(rate, extractor.q, fs=16_000), envelope)
            channels.append(filtered[:: 16_000 // ENVELOPE_RATE][: len(samples) * ENVELOPE_RATE // 16_000])
    return extractor.frame_energies(np.array(channels)).mean(axis=0)
