"""One recording, saved in the ways that people save recordings."""

import io
import struct

import av
import numpy as np
import soundfile
import soxr

from ser_core.audio.encode import encode, to_frame


def written(samples, rate=16_000, format="WAV", subtype="PCM_16"):
    buffer = io.BytesIO()
    soundfile.write(buffer, soxr.resample(samples, 16_000, rate), rate, subtype, format=format)
    return buffer.getvalue()


def with_sizes(samples, size):
    data = bytearray(written(samples))
    data[4:8] = data[40:44] = struct.pack("<I", size)
    return bytes(data)


def video(samples):
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="mp4") as file:
        picture, sound = file.add_stream("mpeg4", rate=1), file.add_stream("aac", rate=44_100, layout="mono")
        picture.width = picture.height = 32
        file.mux(picture.encode(av.VideoFrame(32, 32, "yuv420p")) + picture.encode(None))
        file.mux(sound.encode(to_frame(samples)) + sound.encode(None))
    return buffer.getvalue()


def webrtc_frames(samples):
    packed = np.repeat(soxr.resample(samples, 16_000, 48_000) * 32767, 2).astype(np.int16)
    for block in packed[: len(packed) // 1920 * 1920].reshape(-1, 1, 1920):
        frame = av.AudioFrame.from_ndarray(block, format="s16", layout="stereo")
        frame.sample_rate = 48_000
        yield frame


def hiss(seconds, level):
    return np.random.default_rng(0).normal(0, level, int(16_000 * seconds)).astype(np.float32)


FORMS = {
    "8-bit": lambda x: written(x, subtype="PCM_U8"),
    "24-bit 48 kHz": lambda x: written(x, 48_000, subtype="PCM_24"),
    "32-bit 96 kHz": lambda x: written(x, 96_000, subtype="PCM_32"),
    "float": lambda x: written(x, subtype="FLOAT"),
    "extensible": lambda x: written(x, format="WAVEX"),
    "RF64": lambda x: written(x, format="RF64"),
    "size 0": lambda x: with_sizes(x, 0),
    "size unknown": lambda x: with_sizes(x, 0xFFFFFFFF),
    "8 kHz": lambda x: written(x, 8_000),
    "11 kHz": lambda x: written(x, 11_025),
    "FLAC": lambda x: written(x, 44_100, "FLAC"),
    "AIFF": lambda x: written(x, 22_050, "AIFF"),
    "CAF": lambda x: written(x, format="CAF"),
    "Vorbis": lambda x: written(x, 44_100, "OGG", "VORBIS"),
    "MP3": lambda x: encode(x, container="mp3", codec="libmp3lame", rate=44_100, bit_rate=64_000),
    "MP3 with junk": lambda x: FORMS["MP3"](x) + b"\xff\xfb\x50\xc4" + bytes(range(256)) * 3,
    "Opus": lambda x: encode(x, container="ogg", codec="libopus", rate=48_000, bit_rate=24_000),
    "WebM": lambda x: encode(x, container="webm", codec="libopus", rate=48_000),
    "M4A": lambda x: encode(x, container="ipod", codec="aac", rate=44_100, bit_rate=64_000),
    "video": video,
    "stereo": lambda x: written(np.column_stack([x, x]), 44_100),
    "dead channel": lambda x: written(np.column_stack([0 * x, x])),
    "inverted channel": lambda x: written(np.column_stack([x, -x])),
    "six channels": lambda x: written(np.outer(x, [0, 0, 1, 0, 0, 0]).astype(np.float32)),
    "quiet": lambda x: written(x / 30),
    "silence around": lambda x: written(np.pad(x, (24_123, 40_000))),
    "room tone around": lambda x: written(np.concatenate([hiss(1.3, 5e-4), x, hiss(2, 5e-4)])),
}
