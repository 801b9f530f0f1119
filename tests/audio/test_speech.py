import numpy as np
import pytest

from ser_core.audio.effects import augment, shift
from ser_core.audio.prepare import prepare
from ser_core.audio.speech import find_utterances, is_speech
from tests.forms import hiss

TIME = np.arange(48_000) / 16_000
NOT_SPEECH = {
    "hiss": hiss(3, 0.1),
    "rumble": np.cumsum(hiss(3, 0.1)),
    "hum": sum(np.sin(2 * np.pi * 50 * k * TIME) / k for k in range(1, 12)),
    "swelling hum": sum(np.sin(2 * np.pi * 120 * k * TIME) / k for k in range(1, 12)) * np.sin(TIME),
    "pulsing noise": hiss(3, 0.1) * (1 + np.sin(25 * TIME)),
    "beeps": np.sin(2 * np.pi * 440 * TIME) * (TIME % 0.5 < 0.2),
    "whistle": np.sin(2 * np.pi * (200 * TIME + 300 * TIME**2)),
    "clicks": hiss(3, 0.3) * (np.exp(-60 * (TIME % 0.3)) + 0.01),
}


@pytest.mark.parametrize("name", NOT_SPEECH)
def test_other_sounds_are_not_speech(name):
    assert not is_speech(prepare(NOT_SPEECH[name].astype(np.float32)))


def test_real_speech_is_speech_even_in_a_bad_room(ravdess, demo):
    rng = np.random.default_rng(0)
    for clip in [*ravdess.clips[::12], *demo.clips[::6]]:
        assert is_speech(speech := prepare(clip.samples())), clip.file
        assert is_speech(prepare(augment(speech, rng))), clip.file


@pytest.mark.parametrize("noise", [0, 0.003])
def test_utterances_are_found_and_pauses_left_out(emodb, noise):
    clips = [prepare(clip.samples()) * gain for clip, gain in zip(emodb.clips[::9], [1, 0.3, 2] * 20, strict=True)]
    recording = np.concatenate([np.pad(clip, (32_000, 0)) for clip in clips])
    spans = np.array(find_utterances(recording + hiss(len(recording) / 16_000 + 1, noise)[: len(recording)]))
    ends = np.cumsum([len(clip) + 32_000 for clip in clips]) / 16_000
    starts = ends - [len(clip) / 16_000 for clip in clips]

    def covered(start, end):
        return np.clip(np.minimum(spans[:, 1], end) - np.maximum(spans[:, 0], start), 0, None).sum() / (end - start)

    assert np.mean([covered(*span) > 0.7 for span in zip(starts, ends, strict=True)]) >= 0.95
    assert np.mean([covered(start - 2, start) < 0.2 for start in starts]) >= 0.95


def test_pitch_and_speed_change_independently():
    changed = shift(np.sin(2 * np.pi * 200 * TIME).astype(np.float32), semitones=12, speed=0.5)
    assert len(changed) == pytest.approx(2 * len(TIME), rel=0.05)
    assert np.abs(np.fft.rfft(changed)).argmax() * 16_000 / len(changed) == pytest.approx(400, abs=3)
