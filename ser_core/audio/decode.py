"""Bytes of any audio or video format to 16 kHz mono samples."""

import io
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby

import av
import numpy as np
import soxr

from ser_core.audio import RATE
from ser_core.errors import AudioError
from ser_core.limits import MAX_RECORDING_SECONDS

# With no protocol allowed, a playlist cannot make FFmpeg open other files or hosts.
# Probing one packet instead of the whole file opens a WAV ten times faster.
_OPTIONS = {"protocol_whitelist": "none", "max_probe_packets": "1"}
_BLOCK = 1 << 17
_UNKNOWN_WAV_SIZE = 0x7FFF0000  # recorders that stream write sizes near 2**31 or 2**32
_EXACT_DURATION_FORMATS = {"flac", "aiff", "mov,mp4,m4a,3gp,3g2,mj2"}


@dataclass(frozen=True)
class Recording:
    """Decoded samples, with the source's sample rate and its share of samples at full scale."""

    samples: np.ndarray
    source_rate: int = RATE
    clipped: float = 0.0

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    def cut(self, start: float | None, end: float | None) -> "Recording":
        """The part between two times in seconds; None is the recording's own edge."""
        if (start or 0) >= self.seconds:
            raise AudioError(f"the segment starts after the recording ends ({self.seconds:.2f} s)")
        part = slice(round((start or 0) * RATE), None if end is None else round(end * RATE))
        return Recording(self.samples[part], self.source_rate, self.clipped)


def decode(data: bytes, *, max_seconds: float = MAX_RECORDING_SECONDS) -> Recording:
    """Decode the first sound track, whose format is told by content. Raises AudioError."""
    if not data:
        raise AudioError("the file is empty")
    _check_wav_is_whole(data)
    try:
        with av.open(io.BytesIO(data), "r", options=_OPTIONS, metadata_errors="ignore") as file:
            if not file.streams.audio:
                raise AudioError("the file has no sound track")
            stream = file.streams.audio[0]
            declared = 0.0
            if file.format.name in _EXACT_DURATION_FORMATS:
                declared = float((stream.duration or 0) * (stream.time_base or 0))
            check_length(declared, max_seconds)
            recording = from_frames(_decodable(file.demux(stream)), max_seconds=max_seconds)
    except (av.FFmpegError, OSError, ValueError) as error:
        raise AudioError("not readable as audio: damaged, truncated or another kind of file") from error
    if recording.seconds < 0.9 * declared - 0.2:
        raise AudioError(f"truncated: it holds {recording.seconds:.1f} s of {declared:.1f} s")
    return recording


def from_frames(frames: Iterable[av.AudioFrame], *, max_seconds: float = MAX_RECORDING_SECONDS) -> Recording:
    """Join PyAV frames, from a file or from the microphone. Files that were joined may change form midway."""
    runs: list[Recording] = []
    seconds = 0.0
    for _, alike in groupby(frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)):
        runs.append(_from_alike(alike, seconds, max_seconds))
        seconds += runs[-1].seconds
    if not runs:
        raise AudioError("the file holds no audio data")
    if len(runs) == 1:
        return runs[0]
    samples = np.concatenate([run.samples for run in runs])
    clipped = sum(run.clipped * len(run.samples) for run in runs) / max(len(samples), 1)
    return Recording(samples, max(runs, key=lambda run: run.seconds).source_rate, clipped)


def _from_alike(frames: Iterator[av.AudioFrame], seconds_before: float, max_seconds: float) -> Recording:
    first = next(frames)
    rate, channels = first.sample_rate, min(first.layout.nb_channels, 2)
    resampler = soxr.ResampleStream(rate, RATE, channels) if rate != RATE else None
    parts, total, at_full_scale = [], 0, 0
    for block in _blocks(chain([first], frames), first):
        total += len(block)
        check_length(seconds_before + total / rate, max_seconds)
        if not np.isfinite(block).all():
            raise AudioError("the samples are not finite numbers")
        at_full_scale += int(np.count_nonzero(np.abs(block) >= 0.999))
        parts.append(resampler.resample_chunk(block) if resampler else block)
    if resampler:
        parts.append(resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True))
    samples = _without_flicker(_to_mono(parts)) if first.format.bits == 8 else _to_mono(parts)
    return Recording(samples, rate, at_full_scale / max(total * channels, 1))


def _decodable(packets: Iterable[av.Packet]) -> Iterator[av.AudioFrame]:
    """Players pass over a bad packet, such as a tag inside an MP3, where PyAV raises."""
    for packet in packets:
        with suppress(av.InvalidDataError):
            yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))


def _blocks(frames: Iterable[av.AudioFrame], first: av.AudioFrame) -> Iterator[np.ndarray]:
    """Float blocks of shape (samples, 1 or 2)."""
    layout = first.layout if first.layout.nb_channels <= 2 else av.AudioLayout("stereo")
    fifo, to_float = av.AudioFifo(), av.AudioResampler("flt", layout)
    for frame in chain(frames, [None]):
        if frame is not None:
            frame.pts = None  # the FIFO refuses gaps in timestamps
            fifo.write(frame)
        if fifo.samples >= _BLOCK or (frame is None and fifo.samples):
            for block in to_float.resample(fifo.read()):
                yield block.to_ndarray().reshape(-1, layout.nb_channels)


def _to_mono(parts: list[np.ndarray]) -> np.ndarray:
    if parts[0].shape[1] == 1:
        return np.concatenate(parts)[:, 0]
    # A miswired cable inverts one channel, and a plain sum would cancel the voice.
    sign = -1 if sum(float(part[:, 0] @ part[:, 1]) for part in parts) < 0 else 1
    return np.concatenate([(part[:, 0] + sign * part[:, 1]) / 2 for part in parts])


def _without_flicker(samples: np.ndarray) -> np.ndarray:
    """In 8 bits, near-silence flickers between two values, loudly enough to pass for speech."""
    samples -= samples.mean()
    blocks = samples[: len(samples) // 160 * 160].reshape(-1, 160)
    blocks[np.ptp(blocks, axis=1) < 1.5 / 128] = 0
    return samples


def check_length(seconds: float, limit: float) -> None:
    if seconds > limit:
        raise AudioError(f"longer than the limit of {limit / 60:g} minutes")


def _check_wav_is_whole(data: bytes) -> None:
    """FFmpeg plays a cut-off WAV without complaint, so compare its header with its length."""
    position = 12
    while data.startswith(b"RIFF") and position + 8 <= min(len(data), 1 << 16):
        tag, size = struct.unpack_from("<4sI", data, position)
        position += 8
        if tag == b"data":
            present = len(data) - position
            if present < 0.97 * size and size < _UNKNOWN_WAV_SIZE:
                raise AudioError(f"truncated: it holds {present / size:.0%} of its audio")
            return
        position += size + size % 2
