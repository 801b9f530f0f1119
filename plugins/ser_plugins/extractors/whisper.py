"""Statistics of the activations inside Whisper's pretrained encoder."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from ser_core.audio import RATE
from ser_core.errors import SerError
from ser_core.plugin import Download, Extractor, Features, param
from ser_plugins.networks.checkpoint import Checkpoint, fetch_checkpoint, find_checkpoint, hash_weights

_WINDOW = 29 * RATE  # with its pause, the longest input that the encoder knows
_PAUSE_STEPS = 50
_STEP = 320  # samples per encoder step
_STEPS_PER_FRAME = 4
_POOLED_LAYERS = 8
_FRAME_DEPTH = 0.4  # where the layers hear delivery best, between the microphone and the words
_BATCH = 16 * RATE  # short enough that activations stay in the processor's cache
_STATISTICS = {  # of a clip's steps, given which of them are speech
    "mean": lambda steps, speech: steps[speech].mean(axis=0),
    "std": lambda steps, speech: steps[speech].std(axis=0),
    "pause": lambda steps, speech: steps[~speech].mean(axis=0),
}


class _Run(NamedTuple):
    """A stretch of the vector: one statistic of one of a layer's activations."""

    source: str
    statistic: str
    layer: int


class Whisper(Extractor):
    """Pools what each layer's attention gathers, and the hidden activity of two."""

    hub_name: ClassVar[str]
    megabytes: ClassVar[int]

    checkpoint: str = param(
        "", "Another Whisper checkpoint: a name on huggingface.co, or a local folder.", owner_only=True
    )
    depth: float = param(
        0.75, "The share of the layers to run. The last ones attend to words, not voices.", low=0.1, high=1
    )
    pause: bool = param(True, "Add a second of silence, in which attention sums up the speech. Slower, and better.")
    frame_layers: int = param(1, "A frame holds the outputs of this many layers near the middle.", low=1, high=4)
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
        found = self._found()
        return [f"layer{layer + 1}_{unit // 64}_{unit}" for layer in self._framed(found) for unit in range(found.width)]

    def names(self) -> list[str]:
        found = self._found()
        widths = {"attended": found.width, "hidden": found.hidden}
        return [
            f"layer{run.layer + 1}_{run.source}_{run.statistic}_{unit}"
            for run in self._runs(found)
            for unit in range(widths[run.source])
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

        pause = _PAUSE_STEPS if self.pause else 0
        mels, spoken, ends = [], [], []
        for clip in clips:
            for window in np.array_split(clip, math.ceil(len(clip) / _WINDOW)):
                mels.append(log_mel(np.pad(window, (0, pause * _STEP)), found.mels, self.range_db))
                spoken += [True] * ((len(mels[-1]) + 1) // 2 - pause) + [False] * pause
            ends.append(len(spoken))
        speech = np.split(np.array(spoken), ends[:-1])

        def per_clip(steps: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
            return zip(np.split(steps, ends[:-1]), speech, strict=True)

        runs, pooled, outputs = self._runs(found), {}, []
        for number, layer in enumerate(load_encoder(found, self._layers(found)).run(mels)):
            for run in (run for run in runs if run.layer == number):
                steps = getattr(layer, run.source).float().cpu().numpy()
                pooled[run] = [_STATISTICS[run.statistic](*own) for own in per_clip(steps)]
            if number in self._framed(found):
                outputs.append(layer.output.cpu().numpy())
        vectors = np.hstack([pooled[run] for run in runs])
        frames = (_frames(own[is_speech]) for own, is_speech in per_clip(np.hstack(outputs)))
        return [Features(*each) for each in zip(vectors, frames, strict=True)]

    def _runs(self, found: Checkpoint) -> list[_Run]:
        """Like stands beside like, since `linear` gives each quarter of the vector its own fit."""
        layers = self._layers(found)
        pooled = sorted(range(layers - 1, -1, -max(1, layers // _POOLED_LAYERS))[:_POOLED_LAYERS])
        statistics = ["mean", "std", "pause"] if self.pause else ["mean", "std"]
        thirds = sorted({math.ceil(layers * third / 3) - 1 for third in (1, 2)})
        return [
            *(_Run("attended", statistic, layer) for statistic in statistics for layer in pooled),
            *(_Run("hidden", "mean", layer) for layer in thirds),
        ]

    def _framed(self, found: Checkpoint) -> range:
        """The layers whose outputs make the frames."""
        end = min(self._layers(found), int(_FRAME_DEPTH * found.layers) + self.frame_layers)
        return range(max(0, end - self.frame_layers), end)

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


def _frames(steps: np.ndarray) -> np.ndarray:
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
