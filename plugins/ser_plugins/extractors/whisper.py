"""Statistics of the activations inside Whisper's pretrained encoder."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from ser_core.audio import RATE
from ser_core.errors import SerError
from ser_core.plugin import Download, Extractor, Features, param
from ser_plugins.networks.checkpoint import Checkpoint, fetch_checkpoint, find_checkpoint, hash_weights

_WINDOW = 30 * RATE  # the longest input that the encoder knows
_STEP = 320  # samples per encoder step
_STEPS_PER_FRAME = 4
_BATCH = 16 * RATE  # short enough that activations stay in the processor's cache


class Whisper(Extractor):
    """Pools what each layer's attention gathers, and the hidden activity of every third."""

    hub_name: ClassVar[str]
    megabytes: ClassVar[int]

    checkpoint: str = param(
        "", "Another Whisper checkpoint: a name on huggingface.co, or a local folder.", owner_only=True
    )
    depth: float = param(
        0.75, "The share of the layers to run. The last ones attend to words, not voices.", low=0.1, high=1
    )
    skip: float = param(
        0.0, "The share of the layers not to pool. The first ones hear the microphone most.", low=0, high=0.9
    )
    outputs: bool = param(False, "Also pool each layer's output.")
    range_db: float = param(
        80.0, "Sound this far below the peak is hidden. Less hides the room's noise.", low=20, high=80
    )

    def missing_download(self) -> Download | None:
        name = self.checkpoint or self.hub_name
        if find_checkpoint(name):
            return None
        return Download(
            f"{name} from huggingface.co", None if self.checkpoint else self.megabytes, partial(fetch_checkpoint, name)
        )

    def weights_hash(self) -> str:
        return hash_weights(self._found())

    def uses_accelerator(self) -> bool:
        from ser_plugins.networks.device import best_device

        return best_device().type != "cpu"

    def frame_hop(self) -> float:
        return _STEP * _STEPS_PER_FRAME / RATE

    def frame_names(self) -> list[str]:
        return [f"middle{unit // 64}_{unit}" for unit in range(self._found().width)]

    def names(self) -> list[str]:
        found = self._found()
        widths = {"attended": found.width, "output": found.width, "hidden": found.hidden}
        return [
            f"layer{layer + 1}_{source}_{statistic}_{unit}"
            for layer in range(self._layers(found))
            for source, statistics in self._pooling(found, layer).items()
            for statistic in statistics
            for unit in range(widths[source])
        ]

    def extract(self, samples: np.ndarray) -> Features:
        return self.extract_batch([samples])[0]

    def extract_batch(self, clips: Sequence[np.ndarray]) -> list[Features]:
        found = self._found()
        results: dict[int, Features] = {}
        for batch in _batches(clips):
            results |= dict(zip(batch, self._encode(found, [clips[index] for index in batch]), strict=True))
        return [results[index] for index in range(len(clips))]

    def _encode(self, found: Checkpoint, clips: list[np.ndarray]) -> list[Features]:
        from ser_plugins.networks.encoder import load_encoder, log_mel

        windows = [
            [
                log_mel(window, found.mels, self.range_db)
                for window in np.array_split(clip, math.ceil(len(clip) / _WINDOW))
            ]
            for clip in clips
        ]
        edges = np.cumsum([sum((len(mel) + 1) // 2 for mel in own) for own in windows])[:-1]
        layers = self._layers(found)
        vectors: list[list[np.ndarray]] = [[] for _ in clips]
        for number, layer in enumerate(load_encoder(found, layers).run([mel for own in windows for mel in own])):
            for source, statistics in self._pooling(found, number).items():
                for vector, own in zip(
                    vectors, np.split(getattr(layer, source).float().cpu().numpy(), edges), strict=True
                ):
                    vector += [getattr(own, statistic)(axis=0) for statistic in statistics]
            if number == layers // 2:
                frames = [_pooled(own) for own in np.split(layer.attended.cpu().numpy(), edges)]
        return [Features(np.concatenate(vector), own) for vector, own in zip(vectors, frames, strict=True)]

    def _pooling(self, found: Checkpoint, layer: int) -> dict[str, tuple[str, ...]]:
        """The statistics to take of each of a layer's activations."""
        if layer < min(round(self.skip * found.layers), self._layers(found) - 1):
            return {}
        both = ("mean", "std")
        return (
            {"attended": both}
            | ({"output": both} if self.outputs else {})
            | ({"hidden": ("mean",)} if layer % 3 == 1 else {})
        )

    def _layers(self, found: Checkpoint) -> int:
        return math.ceil(self.depth * found.layers)

    def _found(self) -> Checkpoint:
        if found := find_checkpoint(self.checkpoint or self.hub_name):
            return found
        raise SerError(f"{self.missing_download()} has not been downloaded on this machine")


class WhisperTiny(Whisper):
    """Whisper's smallest pretrained encoder: the quickest."""

    hub_name, megabytes, cost = "openai/whisper-tiny", 151, 0.004


class WhisperBase(Whisper):
    """Whisper's base encoder: nearly as accurate as the next, in a quarter of the time."""

    hub_name, megabytes, cost = "openai/whisper-base", 290, 0.01


class WhisperSmall(Whisper):
    """Whisper's small encoder: the most accurate features."""

    hub_name, megabytes, cost = "openai/whisper-small", 967, 0.03


def _pooled(steps: np.ndarray) -> np.ndarray:
    starts = np.maximum(np.arange(0, len(steps), _STEPS_PER_FRAME) - _STEPS_PER_FRAME // 2, 0)
    return np.add.reduceat(steps, starts) / np.diff(starts, append=len(steps))[:, None].astype(np.float32)


def _batches(clips: Sequence[np.ndarray]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(clips)), key=lambda index: len(clips[index])):
        if batch and sum(len(clips[each]) for each in [*batch, index]) > _BATCH:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
