"""Simulated rooms, noise, microphones, codecs, excerpts and changes of speed and pitch."""

import av
import numpy as np
import soxr
from scipy import fft

from ser_core.audio import RATE
from ser_core.audio.decode import decode, from_frames
from ser_core.audio.encode import encode, to_frame

AUGMENTATION = 1  # part of cache keys: raise it when augment() gives other samples
_CODECS = [
    ("ogg", "libopus", 16_000, 10_000),
    ("ogg", "libopus", 8_000, 8_000),
    ("mp3", "libmp3lame", 16_000, 24_000),
    ("adts", "aac", 16_000, 20_000),
    ("wav", "pcm_mulaw", 8_000, 0),
    ("wav", "pcm_u8", 16_000, 0),
]


def augment(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The clip as a slightly different voice would sound in a random place, on a random device."""
    if rng.random() < 0.5:
        samples = resample(samples, factor=rng.uniform(0.92, 1.08))
    else:
        samples = shift(samples, semitones=rng.uniform(-3, 3), speed=np.exp(rng.uniform(-0.2, 0.2)))
    if rng.random() < 0.25:
        samples = excerpt(samples, rng, seconds=rng.uniform(0.5, 1.2))
    if rng.random() < 0.6:
        samples = add_room(samples, rng, rt60=rng.uniform(0.15, 0.9), direct_db=rng.uniform(-4, 14))
    if rng.random() < 0.6:
        samples = add_noise(samples, rng, snr_db=rng.uniform(8, 35))
    if rng.random() < 0.7:
        samples = through_microphone(samples, rng)
    if rng.random() < 0.4:
        samples = through_codec(samples, rng)
    return samples


def bend(samples: np.ndarray, *, semitones: float, speed: float, snr_db: float | None, rt60: float) -> np.ndarray:
    """Chosen changes, in the same room and noise every time."""
    samples = shift(samples, semitones=semitones, speed=speed)
    if rt60:
        samples = add_room(samples, np.random.default_rng(0), rt60=rt60)
    return samples if snr_db is None else add_noise(samples, np.random.default_rng(0), snr_db=snr_db)


def resample(samples: np.ndarray, *, factor: float) -> np.ndarray:
    """Play `factor` times faster, as a tape would: pitch and formants move too."""
    return soxr.resample(samples, RATE * factor, RATE)


def shift(samples: np.ndarray, *, semitones: float = 0, speed: float = 1) -> np.ndarray:
    """Change pitch and speed independently."""
    pitch = 2 ** (semitones / 12)
    if pitch == speed == 1:
        return samples
    graph = av.filter.Graph()
    source = graph.add("abuffer", sample_rate=str(RATE), sample_fmt="flt", channel_layout="mono")
    halves = [graph.add("atempo", str(np.sqrt(speed / pitch))) for _ in range(2)]  # one stops at 0.5
    graph.link_nodes(source, *halves, graph.add("abuffersink")).configure()
    graph.push(to_frame(resample(samples, factor=pitch)))
    graph.push(None)
    frames = []
    try:
        while isinstance(frame := graph.pull(), av.AudioFrame):
            frames.append(frame)
    except EOFError:
        pass
    return from_frames(frames).samples


def excerpt(samples: np.ndarray, rng: np.random.Generator, *, seconds: float) -> np.ndarray:
    """A stretch that stands for a single word. Loud ones are likelier, and the cuts fade."""
    length = int(seconds * RATE)
    if len(samples) <= length:
        return samples
    so_far = np.cumsum(np.square(samples, dtype=np.float64))
    energy = so_far[length:] - so_far[:-length]
    start = rng.choice(len(energy), p=energy / energy.sum())
    fade = np.minimum(np.arange(length, dtype=np.float32) / (RATE // 40), 1)
    return samples[start : start + length] * fade * fade[::-1]


def add_room(samples: np.ndarray, rng: np.random.Generator, *, rt60: float, direct_db: float = 3) -> np.ndarray:
    """Convolve with a direct path, early reflections and a tail that falls 60 dB in `rt60` s."""
    time = np.arange(int(rt60 * RATE)) / RATE
    tail = rng.standard_normal(len(time))
    tail[rng.integers(0, min(len(time), RATE // 12), 6)] *= rng.uniform(1, 15)
    tail = _equalise(tail * 10 ** (-3 * time / rt60), [125, 1000, 8000], [0, 0, -rng.uniform(0, 12)])
    tail[: RATE // 400] = 0
    response = tail / np.linalg.norm(tail)
    response[0] = 10 ** (direct_db / 20)
    length = len(samples) + len(response) // 2
    size = fft.next_fast_len(len(samples) + len(response), real=True)
    wet = fft.irfft(fft.rfft(samples, size) * fft.rfft(response, size), size)[:length]
    return (wet / np.linalg.norm(response)).astype(np.float32)


def add_noise(samples: np.ndarray, rng: np.random.Generator, *, snr_db: float) -> np.ndarray:
    """Add noise of a random colour, whose level wanders."""
    octaves = 62.5 * 2.0 ** np.arange(8)
    colour = -rng.uniform(0, 6) * np.arange(8) + rng.normal(0, 3, 8)
    noise = _equalise(rng.standard_normal(len(samples)), octaves, colour)
    wander = rng.normal(0, rng.uniform(0, 4), 2 + 5 * len(samples) // RATE)
    noise *= 10 ** (np.interp(np.linspace(0, len(wander) - 1, len(noise)), np.arange(len(wander)), wander) / 20)
    return (samples + noise * (samples.std() / noise.std() / 10 ** (snr_db / 20))).astype(np.float32)


def through_microphone(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """An uneven frequency response that falls away at both ends."""
    low, high = rng.uniform(50, 300), rng.uniform(3400, 9000)
    points = [low / 3, *np.geomspace(low, high, 7), high * 1.2]
    return _equalise(samples, points, [-25, *rng.normal(0, 3.5, 7), -45])


def through_codec(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    container, codec, rate, bit_rate = _CODECS[rng.integers(len(_CODECS))]
    loud = samples * (0.9 / np.abs(samples).max())
    return decode(encode(loud, container=container, codec=codec, rate=rate, bit_rate=bit_rate)).samples


def _equalise(samples: np.ndarray, hz: np.ndarray | list[float], gain_db: np.ndarray | list[float]) -> np.ndarray:
    size = fft.next_fast_len(len(samples) + 256, real=True)
    gain = np.interp(np.log(np.fft.rfftfreq(size, 1 / RATE) + 1), np.log(hz), gain_db)
    return fft.irfft(fft.rfft(samples, size) * 10 ** (gain / 20), size)[: len(samples)].astype(np.float32)
