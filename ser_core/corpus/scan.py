"""Decode every clip once to learn whether it is usable, and what it is like."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ser_core.audio import RATE
from ser_core.audio.decode import Recording, check_length, decode
from ser_core.audio.prepare import PREPARATION, prepare
from ser_core.audio.signature import SIGNATURE, describe_sound
from ser_core.compute import Compute, batched
from ser_core.corpus.clips import Clip, Skipped, hash_bytes
from ser_core.errors import AudioError
from ser_core.limits import MAX_CLIP_SECONDS, MAX_FILE_BYTES, MAX_RECORDING_SECONDS

_MIN_BYTES, _BATCH_BYTES = 2**18, 2**24  # so a batch has at most 64 files
_Span = tuple[float | None, float | None]


class Scan(NamedTuple):
    clips: list[Clip]
    signatures: list[np.ndarray]
    skipped: list[Skipped]


def read_file(path: Path) -> bytes:
    """Raises AudioError."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise AudioError(f"larger than the limit of {MAX_FILE_BYTES // 2**30} GB")
        if not path.is_file():
            raise AudioError("not an ordinary file")
        return path.read_bytes()
    except OSError as error:
        raise AudioError(f"cannot be read ({error.strerror})") from error


def scan_clips(clips: Sequence[Clip], compute: Compute) -> Scan:
    """Fill in each clip's hashes and measurements, through the cache."""
    clips, skipped, results = list(clips), [], {}
    hashes: dict[str, str] = {}
    missing: dict[str, list[Clip]] = defaultdict(list)
    for index, clip in enumerate(clips):
        try:
            audio = hashes[clip.path] = clip.audio or hashes.get(clip.path) or hash_bytes(read_file(Path(clip.path)))
        except AudioError as error:
            skipped.append(Skipped(clip.id, str(error)))
            continue
        clips[index] = clip = clip._replace(audio=audio)
        key = _key(audio, (clip.start, clip.end))
        results[key] = compute.cache.get("scans", key)
        if results[key] is None:
            missing[audio].append(clip)
    batches = list(batched(missing.values(), lambda same: _MIN_BYTES + os.path.getsize(same[0].path), _BATCH_BYTES))
    tasks = (([(same[0].read(), [(clip.start, clip.end) for clip in same]) for same in batch],) for batch in batches)
    for scanned in compute.map(_scan_files, tasks, len(batches), "Reading audio"):
        compute.cache.put("scans", scanned)
        results |= scanned
    scan = Scan([], [], skipped)
    for clip in filter(lambda clip: clip.audio, clips):
        text, _, signature = (results[_key(clip.audio, (clip.start, clip.end))] or b"").partition(b"\n")
        facts = json.loads(text)
        if signature:
            scan.clips.append(clip._replace(**facts))
            scan.signatures.append(np.frombuffer(signature, np.float16))
        else:
            skipped.append(Skipped(clip.id, facts))
    return scan


def _key(audio: str, span: _Span) -> str:
    return f"{PREPARATION}.{SIGNATURE}:{audio}:{span}"


def _scan_files(files: list[tuple[bytes, list[_Span]]]) -> dict[str, bytes]:
    """For each span: its facts and signature, or the reason to skip it."""
    results: dict[str, bytes] = {}
    for data, spans in files:
        audio = hash_bytes(data)
        try:
            recording = decode(
                data, max_seconds=MAX_CLIP_SECONDS if set(spans) == {(None, None)} else MAX_RECORDING_SECONDS
            )
        except AudioError as error:
            results |= {_key(audio, span): json.dumps(str(error)).encode() for span in spans}
            continue
        results |= {_key(audio, span): _scan_span(recording, span) for span in spans}
    return results


def _scan_span(whole: Recording, span: _Span) -> bytes:
    try:
        recording = whole.cut(*span)
        check_length(recording.seconds, MAX_CLIP_SECONDS)
        speech = prepare(recording.samples)
    except AudioError as error:
        return json.dumps(str(error)).encode()
    signature, bandwidth = describe_sound(speech)
    facts = {
        "sound": hash_bytes(recording.samples.tobytes()),
        "seconds": round(recording.seconds, 4),
        "speech_seconds": len(speech) / RATE,
        "rate": recording.source_rate,
        "clipped": round(recording.clipped, 5),
        "bandwidth": bandwidth,
    }
    return json.dumps(facts).encode() + b"\n" + signature.astype(np.float16).tobytes()
