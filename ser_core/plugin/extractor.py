"""The contract for feature extractors."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from ser_core.plugin.parameters import Plugin


class Features(NamedTuple):
    """A clip's vector of shape (values,) and its frames of shape (time, values), if it has any."""

    vector: np.ndarray
    frames: np.ndarray | None = None


class Stage(NamedTuple):
    """One step of a computation, to be drawn: `values` has shape (time, rows).

    A stage that is not laid out in time has no hop, and names its `columns` instead.
    """

    title: str
    values: np.ndarray
    hop: float | None
    rows: Sequence[str]
    unit: str = ""
    columns: Sequence[str] = ()


class Download(NamedTuple):
    """Files that an extractor lacks. `fetch` takes a callback for bytes done and bytes in all."""

    source: str
    megabytes: int | None
    fetch: Callable[[Callable[[int, int], None]], None]

    def __str__(self) -> str:
        return f"{self.source} ({f'{self.megabytes} MB' if self.megabytes else 'size unknown'})"


class Extractor(Plugin):
    """Turns prepared 16 kHz mono float32 audio, at least 0.25 s long, into features.

    A subclass declares its parameters with `param` and implements `names` and `extract`.
    """

    version: ClassVar[int] = 1  # raise it when the same audio and parameters give other values
    cost: ClassVar[float] = 0.001  # seconds of one core per second of speech, for time estimates

    def names(self) -> list[str]:
        """The name of each value of the vector."""
        raise NotImplementedError

    def extract(self, samples: np.ndarray) -> Features:
        raise NotImplementedError

    def frame_hop(self) -> float | None:
        """Seconds between frames, the first being centred on time 0. None where there are no frames."""
        return None

    def frame_names(self) -> list[str]:
        return []

    def extract_batch(self, clips: Sequence[np.ndarray]) -> list[Features]:
        """Override where a batch is faster. No clip's result may depend on the others."""
        return [self.extract(samples) for samples in clips]

    def stages(self, samples: np.ndarray) -> list[Stage]:
        """The steps from sound to features, for teaching."""
        frames, hop = self.extract(samples).frames, self.frame_hop()
        return [] if frames is None or hop is None else [Stage("Frames", frames, hop, self.frame_names())]

    def missing_download(self) -> Download | None:
        """What must be fetched before `extract` can run. `extract` itself never uses the network."""
        return None

    def weights_hash(self) -> str:
        """Identifies pretrained weights, for cache keys and saved models."""
        return ""

    def uses_accelerator(self) -> bool:
        """True keeps the work in one process."""
        return False
