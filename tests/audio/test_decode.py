import socket

import numpy as np
import pytest

from ser_core.audio.decode import decode
from ser_core.audio.encode import encode
from ser_core.audio.prepare import prepare
from ser_core.errors import AudioError
from ser_core.model.stream import Microphone
from tests.forms import FORMS, hiss, webrtc_frames, written


@pytest.fixture(scope="module")
def voice(demo):
    return demo.clips[0].samples()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_decodes_to_the_same_speech(voice, form):
    original, again = prepare(voice), prepare(decode(FORMS[form](voice)).samples)
    assert abs(len(again) - len(original)) < 0.25 * 16_000
    size = 2 * max(len(again), len(original))
    match = np.fft.irfft(np.fft.rfft(original, size) * np.fft.rfft(again, size).conj())
    assert np.abs(match).max() / np.linalg.norm(original) / np.linalg.norm(again) > 0.9


@pytest.mark.parametrize(("container", "codec"), [("mp3", "libmp3lame"), ("adts", "aac")])
def test_joined_files_may_change_rate_midway(voice, container, codec):
    joined = b"".join(encode(voice, container=container, codec=codec, rate=rate) for rate in (44_100, 22_050))
    assert decode(joined).seconds == pytest.approx(2 * len(voice) / 16_000, abs=0.3)
    with pytest.raises(AudioError, match="longer than the limit"):
        decode(joined, max_seconds=1.5 * len(voice) / 16_000)


def test_gain_and_digital_silence_change_nothing(voice):
    assert np.allclose(prepare(np.pad(voice * 0.01, (12_345, 777))), prepare(voice), atol=1e-5)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda x: b"", "empty"),
        (lambda x: b"Dear diary,\n" * 100, "not readable"),
        (lambda x: written(x)[:20_000], "truncated"),
        (lambda x: written(x, format="FLAC")[:9_000], "truncated"),
        (lambda x: FORMS["M4A"](x)[:5_000], "truncated"),
        (lambda x: written(np.append(x, np.float32("nan")), subtype="FLOAT"), "not finite"),
        (lambda x: written(x[4000:7000]), "too short"),
        (lambda x: written(0 * x), "silent"),
        (lambda x: written(hiss(2, 1e-3)), "silent"),
    ],
)
def test_bad_audio_is_refused_with_its_cause(voice, make, reason):
    with pytest.raises(AudioError, match=reason):
        prepare(decode(make(voice)).samples)


def test_eight_bit_flicker_is_not_taken_for_speech(voice):
    quiet = np.concatenate([hiss(1, 1e-4), 0.4 * voice, hiss(1, 1e-4)])
    assert len(prepare(decode(FORMS["8-bit"](quiet)).samples)) <= len(prepare(quiet)) + 1600


def test_a_quarter_second_is_enough(voice):
    assert len(prepare(voice[4000:8000])) == 4000


def test_an_overlong_clip_is_refused():
    with pytest.raises(AudioError, match="longer than"):
        decode(written(hiss(61, 0.1)), max_seconds=60)


def test_a_playlist_opens_no_connection():
    with socket.create_server(("127.0.0.1", 0)) as server:
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:{server.getsockname()[1]}/a.ts\n#EXT-X-ENDLIST\n"
        with pytest.raises(AudioError):
            decode(playlist.encode())
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_microphone_keeps_only_the_newest_audio(voice):
    microphone = Microphone(1)
    for frame in webrtc_frames(np.tile(voice, 5)):
        microphone.push(frame)
    assert microphone.heard > 5
    assert 0.95 < microphone.recording().seconds <= 1
