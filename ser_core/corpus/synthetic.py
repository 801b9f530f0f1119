"""A demo corpus of babbling formant voices. It needs no download, and says nothing about real speech."""

import io
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ser_core.audio import RATE
from ser_core.audio.encode import encode
from ser_core.compute import Compute
from ser_core.corpus.build import build_corpus, edit_clips
from ser_core.corpus.clips import Corpus
from ser_core.corpus.draft import draft_source
from ser_core.corpus.layout import Choice
from ser_core.corpus.source import Source

DEMO_NAME = "Demo (synthetic)"


class _Style(NamedTuple):
    pitch: float  # semitones above the voice's own
    melody: float  # semitones of movement
    rise: float  # semitones gained by the end
    pace: float  # syllables a second
    tilt: float  # dB lost per octave
    punch: float  # how abruptly syllables swell
    breath: float


_STYLES = {
    "angry": _Style(4, 2.5, -3, 5.4, 4.0, 1.8, 0.03),
    "happy": _Style(6, 3.5, 0, 5.0, 6.5, 1.1, 0.04),
    "neutral": _Style(0, 1.2, -2, 4.4, 9.0, 0.9, 0.03),
    "sad": _Style(-1.5, 0.7, -2, 3.2, 12.0, 0.6, 0.10),
    "surprise": _Style(7, 3.0, 8, 4.0, 8.0, 1.4, 0.07),
}
_WOBBLE = _Style(1.3, 0.4, 1.5, 0.35, 1.0, 0.15, 0.01)  # from take to take, so that emotions overlap
_VOICES = [(105, 0.96), (190, 1.12), (125, 1.0), (215, 1.16), (145, 1.04), (175, 1.09)]  # pitch, formant scale
_VOWELS = np.array([[730, 1090, 2440], [530, 1840, 2480], [300, 2200, 2950], [570, 840, 2410], [330, 900, 2240]])
_STEP = 80


def demo_corpus(compute: Compute, *, takes: int = 6) -> Corpus:
    """Five emotions by six voices, the same every time."""
    source, rng = Source(DEMO_NAME), np.random.default_rng(0)
    source.add_uploads(
        (f"speaker{number}/{emotion}/take{take + 1}.wav", io.BytesIO(encode(_utterance(voice, style, rng))))
        for number, voice in enumerate(_VOICES, 1)
        for emotion, style in _STYLES.items()
        for take in range(takes)
    )
    corpus = build_corpus(draft_source(source, Choice()), compute)
    return replace(
        edit_clips(corpus, [clip.id for clip in corpus.clips], synthetic=True), reading="Synthesised by this app."
    )


def _utterance(voice: tuple[int, float], typical: _Style, rng: np.random.Generator) -> np.ndarray:
    """Harmonics of a moving pitch, shaped by the formants of random vowels."""
    style = _Style(*rng.normal(typical, _WOBBLE))
    syllables = round(style.pace * rng.uniform(1.1, 1.7))
    position = np.linspace(0, syllables, int(syllables / style.pace * RATE / _STEP))  # in syllables

    def glide(values: np.ndarray) -> np.ndarray:
        return np.interp(position, np.arange(syllables) + 0.5, values)

    semitones = (
        style.pitch + style.melody * glide(rng.standard_normal(syllables)) + style.rise * (position / syllables) ** 3
    )
    pitch = voice[0] * 2 ** (semitones / 12)
    hz = pitch * np.arange(1, 25)[:, None]
    vowels = _VOWELS[rng.integers(len(_VOWELS), size=syllables)] * voice[1]
    gains = (
        sum(1 / np.hypot(1, (hz - glide(formant)) / 90) for formant in vowels.T)
        * (hz / 200) ** (-style.tilt / 12)
        * (hz < 7000)
    )
    swell = np.abs(np.sin(np.pi * position)) ** abs(style.punch) * glide(rng.uniform(0.6, 1, syllables))
    phase = (2 * np.pi * np.cumsum(np.repeat(pitch, _STEP) / RATE) % (2 * np.pi)).astype(np.float32)
    voiced = (
        np.repeat(gains.astype(np.float32), _STEP, axis=1) * np.sin(np.arange(1, 25, dtype=np.float32)[:, None] * phase)
    ).sum(axis=0)
    sound = (voiced / voiced.std() + abs(style.breath) * rng.standard_normal(len(phase))) * np.repeat(swell, _STEP)
    consonants = np.cos(np.pi * position) ** 16 * np.round(glide(rng.random(syllables)))
    sound += 0.35 * np.repeat(consonants, _STEP) * np.convolve(rng.standard_normal(len(phase)), [1, 1, -1, -1], "same")
    return np.pad(0.5 * sound / np.abs(sound).max(), RATE // 10) + rng.normal(0, 0.0005, len(sound) + RATE // 5)
