"""The frames of many clips, read only when a classifier reaches for them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ser_core.features.featureset import join_frames


class LazyFrames(Sequence[np.ndarray]):
    """A sequence whose item i is `read(rows[i])`."""

    def __init__(self, read: Callable[[int], np.ndarray], rows: Sequence[int] | np.ndarray) -> None:
        self.read, self.rows = read, rows

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        return LazyFrames(self.read, self.rows[index]) if isinstance(index, slice) else self.read(self.rows[index])


class FrameReader:
    """Joins a clip's parts and subtracts its speaker's offset, if it has one."""

    def __init__(
        self,
        read_parts: Callable[[int], list[np.ndarray]],
        hops: list[float | None],
        offsets: dict[int, np.ndarray] | None = None,
    ) -> None:
        self.read_parts, self.hops, self.offsets = read_parts, hops, offsets or {}

    def __call__(self, row: int) -> np.ndarray:
        frames = join_frames(self.read_parts(row), self.hops)
        return frames - self.offsets[row] if self.offsets else frames

    def detached(self, rows: np.ndarray) -> "FrameReader":
        """A reader of these rows that needs no cache, and so can travel to a worker."""
        return FrameReader({row: self.read_parts(row) for row in rows}.__getitem__, self.hops, self.offsets)
