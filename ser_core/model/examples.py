"""Some rows of a feature table, with what a classifier needs to know of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ser_core.corpus.clips import Clip
from ser_core.features.sequences import FrameReader
from ser_core.features.table import FeatureTable

_MIN_SPEAKER_GROUPS = 3


@dataclass(frozen=True)
class Examples:
    """`rows` index `vectors` and `frame_rows` index `frames`, so taking a subset copies nothing large."""

    vectors: np.ndarray
    rows: np.ndarray
    frames: FrameReader | None
    frame_rows: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    original: np.ndarray  # False for an augmented copy
    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, index: np.ndarray) -> "Examples":
        per_row = ("rows", "frame_rows", "labels", "groups", "original", "weights")
        return replace(self, **{name: getattr(self, name)[index] for name in per_row})

    def detached(self) -> "Examples":
        """Just these rows, able to travel to a worker."""
        frames = self.frames.detached(self.frame_rows) if self.frames else None
        return replace(self, vectors=self.vectors[self.rows], rows=np.arange(len(self)), frames=frames)


def examples_of(
    table: FeatureTable,
    clips: Sequence[Clip],
    labels: Sequence[str],
    index: np.ndarray,
    *,
    training: bool,
    by_speaker: bool = True,
) -> Examples:
    """Only training examples include augmented copies. A clip's copies and twins share its group."""
    rows = table.with_copies(index) if training else index
    chosen, number = [clips[i] for i in index], {label: i for i, label in enumerate(labels)}
    by_speaker = by_speaker and len({clip.speaker for clip in chosen}) >= _MIN_SPEAKER_GROUPS
    groups = np.unique(voice_groups(chosen) if by_speaker else [clip.twin for clip in chosen], return_inverse=True)[1]
    repeats = len(rows) // len(index)
    y = np.tile([number[clip.emotion or ""] for clip in chosen], repeats)
    return Examples(
        table.vectors, rows, table.frames, rows, y, np.tile(groups, repeats), rows < table.clips, np.ones(len(rows))
    )


def voice_groups(clips: Sequence[Clip]) -> list[str]:
    """Each clip's speaker. Twins follow the first of them, and a clip with no speaker stands alone."""
    speaker_of = {clip.twin: clip.speaker for clip in reversed(clips) if clip.speaker}
    return [speaker_of.get(clip.twin, clip.twin) for clip in clips]
