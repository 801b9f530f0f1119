"""Samples to the bytes of an audio file."""

import io
from fractions import Fraction

import av
import numpy as np

from ser_core.audio import RATE


def encode(
    samples: np.ndarray, *, container: str = "wav", codec: str = "pcm_s16le", rate: int = RATE, bit_rate: int = 0
) -> bytes:
    """Encode 16 kHz mono samples at `rate`, turned down if they would clip."""
    scaled = samples / max(1.0, float(np.abs(samples).max(initial=0)))
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=container) as file:
        stream = file.add_stream(codec, rate=rate, layout="mono")
        assert isinstance(stream, av.AudioStream)
        if bit_rate:
            stream.bit_rate = bit_rate
        file.mux(stream.encode(to_frame(scaled)))
        file.mux(stream.encode(None))
    return buffer.getvalue()


def to_frame(samples: np.ndarray) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], format="flt", layout="mono")
    frame.sample_rate, frame.pts, frame.time_base = RATE, 0, Fraction(1, RATE)
    return frame
