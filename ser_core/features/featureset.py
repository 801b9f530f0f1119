"""One extractor or a sum of several, such as `mfcc+ms`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ser_core.audio.prepare import PREPARATION
from ser_core.compute import Progress, content_key
from ser_core.errors import SerError
from ser_core.plugin import Download, Extractor, Features
from ser_core.plugin.registry import EXTRACTORS


@dataclass(frozen=True)
class Part:
    """A configured extractor under its plugin name."""

    name: str
    extractor: Extractor

    def key(self) -> str:
        """Stands for everything but the audio that decides the values."""
        extractor = self.extractor
        return content_key(PREPARATION, self.name, extractor.version, extractor.get_params(), extractor.weights_hash())

    def extract(self, clips: Sequence[np.ndarray]) -> list[Features]:
        """The plugin's output, checked against its contract."""
        try:
            return [self._checked(features) for features in self.extractor.extract_batch(clips)]
        except SerError:
            raise
        except Exception as error:
            raise SerError(f"the extractor plugin {self.name} failed: {type(error).__name__}: {error}") from error

    def _checked(self, features: Features) -> Features:
        vector, frames = np.asarray(features.vector, np.float32), None
        if vector.ndim != 1 or not np.isfinite(vector).all():
            raise ValueError("its vector is not one row of finite numbers")
        if self.extractor.frame_hop():
            frames = np.ascontiguousarray(features.frames, np.float32)
            if frames.ndim != 2 or not len(frames) or not np.isfinite(frames).all():
                raise ValueError("its frames are not a matrix of finite numbers")
        return Features(vector, frames)


class FeatureSet:
    def __init__(self, name: str, parameters: Mapping[str, Mapping[str, object]] | None = None) -> None:
        names = split_features(name)
        self.name = "+".join(names)
        self.parts = [Part(part, EXTRACTORS.create(part, (parameters or {}).get(part))) for part in names]

    def names(self) -> list[str]:
        return [f"{part.name}.{name}" for part in self.parts for name in part.extractor.names()]

    def hops(self) -> list[float | None]:
        return [part.extractor.frame_hop() for part in self.parts]

    def missing_downloads(self) -> list[Download]:
        return [download for part in self.parts if (download := part.extractor.missing_download())]

    def download(self, progress: Progress) -> None:
        """Fetch missing weights. Call this only when the user has asked for these features."""
        for download in self.missing_downloads():
            label = f"Downloading {download}"
            progress(label, 0, 1)
            download.fetch(lambda done, total, label=label: progress(label, done, total))  # type: ignore[misc]

    def extract(self, samples: np.ndarray) -> Features:
        """The joined features of one prepared clip, with no cache."""
        parts = [part.extract([samples])[0] for part in self.parts]
        frames = [part.vector[None] if part.frames is None else part.frames for part in parts]
        return Features(np.concatenate([part.vector for part in parts]), join_frames(frames, self.hops()))


def split_features(name: str) -> list[str]:
    return list(dict.fromkeys(part.strip() for part in name.split("+")))


def join_frames(parts: Sequence[np.ndarray], hops: Sequence[float | None]) -> np.ndarray:
    """Bring frames to the finest hop. A part with no hop is one row, which repeats."""
    if len(parts) == 1:
        return parts[0]
    periods = [hop or 1e9 for hop in hops]
    finest = int(np.argmin(periods))
    times = np.arange(len(parts[finest])) * periods[finest]
    nearest = [np.rint(times / period).astype(int) for period in periods]
    return np.hstack([part.take(rows, axis=0, mode="clip") for part, rows in zip(parts, nearest, strict=True)])
