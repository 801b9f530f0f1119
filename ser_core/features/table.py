"""The features of a whole corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise

import numpy as np

from ser_core.audio.decode import decode
from ser_core.audio.effects import AUGMENTATION, augment
from ser_core.audio.prepare import prepare
from ser_core.compute import Compute, batched
from ser_core.corpus.clips import Clip
from ser_core.errors import AudioError, SerError
from ser_core.features.featureset import FeatureSet, Part
from ser_core.features.sequences import FrameReader
from ser_core.plugin import Features

_BATCH_SECONDS = 60


@dataclass(frozen=True)
class FeatureTable:
    """Row `copy * clips + i` is that augmented copy of clip i; copy 0 is the clip itself."""

    vectors: np.ndarray
    frames: FrameReader | None
    clips: int
    frame_bytes: int
    extracted: int  # rows that the cache did not have in full

    def with_copies(self, clips: np.ndarray) -> np.ndarray:
        """The rows of these clips, then those of their augmented copies."""
        return (np.arange(0, len(self.vectors), self.clips)[:, None] + clips).ravel()

    def centred_per_speaker(self, speakers: Sequence[str | None]) -> "FeatureTable":
        """Subtract each speaker's mean. That uses a test speaker's other clips, though not their labels."""
        vectors, names = self.vectors.copy(), np.array(speakers, dtype=str)
        offsets: dict[int, np.ndarray] = {}
        for speaker in np.unique(names):
            own = np.flatnonzero(names == speaker)
            rows = self.with_copies(own)
            vectors[rows] -= self.vectors[own].mean(axis=0)
            if self.frames:
                offsets |= dict.fromkeys(rows, np.mean([self.frames(row).mean(axis=0) for row in own.tolist()], axis=0))
        frames = FrameReader(self.frames.read_parts, self.frames.hops, offsets) if self.frames else None
        return replace(self, vectors=vectors, frames=frames)


@dataclass(frozen=True)
class _Wanted:
    """What is still to be extracted of one row."""

    row: int
    clip: Clip
    copy: int
    parts: tuple[int, ...]


def extract_table(
    clips: Sequence[Clip], features: FeatureSet, compute: Compute, *, frames: bool = False, copies: int = 0
) -> FeatureTable:
    """Vectors for all clips and `copies` augmented copies of each, and lazy frames where asked for."""
    store = _Store(clips, features, compute, frames and any(features.hops()), copies)
    wanted = store.load_cached()
    batches = list(_batches(wanted))
    tasks = ((features.parts, batch, _read_files(batch), store.with_frames) for batch in batches)
    here = bool(batches) and any(part.extractor.uses_accelerator() for part in features.parts)
    for extracted in compute.map(_extract_batch, tasks, len(batches), f"Extracting {features.name}", here=here):
        store.save(extracted)
    reader = FrameReader(store.read_frames, features.hops()) if store.with_frames else None
    return FeatureTable(store.vectors, reader, len(clips), store.frame_bytes, len(wanted))


class _Store:
    """The table's side of the cache. Each extractor is cached alone, so sums reuse their parts."""

    def __init__(
        self, clips: Sequence[Clip], features: FeatureSet, compute: Compute, frames: bool, copies: int
    ) -> None:
        self.clips, self.parts, self.cache, self.with_frames = clips, features.parts, compute.cache, frames
        self.keys = [part.key() for part in self.parts]
        self.frame_widths = [len(part.extractor.frame_names()) if frames else 0 for part in self.parts]
        edges = np.cumsum([0, *(len(part.extractor.names()) for part in self.parts)])
        self.columns = [slice(start, end) for start, end in pairwise(edges)]
        self.vectors = np.empty((len(clips) * (copies + 1), edges[-1]), np.float32)
        self.frame_bytes = 0

    def load_cached(self) -> list[_Wanted]:
        wanted = []
        for row in range(len(self.vectors)):
            if missing := tuple(part for part in range(len(self.parts)) if not self._load(row, part)):
                wanted.append(self._want(row, missing))
        return wanted

    def save(self, extracted: dict[tuple[int, int], Features]) -> None:
        frames = {}
        for (row, part), features in extracted.items():
            place = self.vectors[row, self.columns[part]]
            width = 0 if features.frames is None else features.frames.shape[1]
            if (len(features.vector), width) != (len(place), self.frame_widths[part]):
                raise SerError(f"the extractor plugin {self.parts[part].name} gives more or fewer values than it names")
            place[:] = features.vector
            if features.frames is not None:
                frames[self._key(row, part)] = features.frames.tobytes()
                self.frame_bytes += features.frames.nbytes
        self.cache.put("frames", frames)
        self.cache.put("vectors", {self._key(*at): features.vector.tobytes() for at, features in extracted.items()})

    def read_frames(self, row: int) -> list[np.ndarray]:
        return [self._read_part(row, part) for part in range(len(self.parts))]

    def _read_part(self, row: int, part: int) -> np.ndarray:
        if not self.frame_widths[part]:
            return self.vectors[row : row + 1, self.columns[part]]
        while (stored := self.cache.get("frames", self._key(row, part))) is None:  # cleared since
            batch = [self._want(row, (part,))]
            self.save(_extract_batch(self.parts, batch, _read_files(batch), True))
        return np.frombuffer(stored, np.float32).reshape(-1, self.frame_widths[part])

    def _load(self, row: int, part: int) -> bool:
        place = self.vectors[row, self.columns[part]]
        vector = self.cache.get("vectors", self._key(row, part))
        frames = self.cache.get("frames", self._key(row, part)) if self.frame_widths[part] else b""
        if vector is None or frames is None or len(vector) != place.nbytes:
            return False
        place[:] = np.frombuffer(vector, np.float32)
        self.frame_bytes += len(frames)
        return True

    def _want(self, row: int, parts: tuple[int, ...]) -> _Wanted:
        copy, index = divmod(row, len(self.clips))
        return _Wanted(row, self.clips[index], copy, parts)

    def _key(self, row: int, part: int) -> str:
        copy, index = divmod(row, len(self.clips))
        return f"{self.keys[part]}:{self.clips[index].sound}:{copy and AUGMENTATION}.{copy}"


def _batches(wanted: list[_Wanted]) -> Iterator[list[_Wanted]]:
    """About a minute of audio each. A file's segments and copies stay together, so it is decoded once."""
    by_file = groupby(sorted(wanted, key=lambda want: want.clip.audio), lambda want: want.clip.audio)
    files = (list(same) for _, same in by_file)
    for batch in batched(files, lambda same: sum(want.clip.seconds for want in same), _BATCH_SECONDS):
        yield list(chain.from_iterable(batch))


def _read_files(batch: list[_Wanted]) -> dict[str, bytes]:
    return {audio: clip.read() for audio, clip in {want.clip.audio: want.clip for want in batch}.items()}


def _extract_batch(
    parts: list[Part], batch: list[_Wanted], files: dict[str, bytes], with_frames: bool
) -> dict[tuple[int, int], Features]:
    recordings = {audio: decode(data) for audio, data in files.items()}
    samples = {
        want.row: _prepared(recordings[want.clip.audio].cut(want.clip.start, want.clip.end).samples, want)
        for want in batch
    }
    extracted = {}
    for index, part in enumerate(parts):
        rows = [want.row for want in batch if index in want.parts]
        for row, features in zip(rows, part.extract([samples[row] for row in rows]), strict=True):
            extracted[row, index] = features if with_frames else Features(features.vector)
    return extracted


def _prepared(samples: np.ndarray, want: _Wanted) -> np.ndarray:
    clean = prepare(samples)
    if not want.copy:
        return clean
    try:
        return prepare(augment(clean, np.random.default_rng([int(want.clip.sound, 16), want.copy])))
    except AudioError:  # sped up past the shortest length
        return clean
