"""Find a Whisper checkpoint on disk, or fetch it from huggingface.co. Only safetensors are read."""

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ser_core.errors import SerError

_CONFIG, _WEIGHTS, _INDEX = "config.json", "model.safetensors", "model.safetensors.index.json"


@dataclass(frozen=True)
class Checkpoint:
    files: tuple[Path, ...]
    width: int
    hidden: int
    heads: int
    layers: int
    mels: int


def encoder_key(name: str) -> str | None:
    """A tensor's name within the encoder, or None if it belongs elsewhere."""
    name = name.removeprefix("model.")
    return name.removeprefix("encoder.") if name.startswith("encoder.") else None


def find_checkpoint(source: str) -> Checkpoint | None:
    """A local folder, or what the hub's cache has under that name. Never uses the network."""
    config = _local_file(source, _CONFIG)
    files = config and [_local_file(source, name) for name in _weight_files(_local_file(source, _INDEX))]
    if not config or not files or not all(files):
        if Path(source).is_dir():
            raise SerError(f"{source} does not hold {_CONFIG} and safetensors weights")
        return None
    try:
        sizes = json.loads(config.read_bytes())
        keys = ("d_model", "encoder_ffn_dim", "encoder_attention_heads", "encoder_layers", "num_mel_bins")
        return Checkpoint(tuple(filter(None, files)), *(int(sizes[key]) for key in keys))
    except (KeyError, ValueError) as error:
        raise SerError(f"{source} is not a Whisper checkpoint") from error


@cache
def hash_weights(checkpoint: Checkpoint) -> str:
    """Of the first row of every encoder matrix: that tells checkpoints apart without reading a gigabyte."""
    digest = hashlib.sha256()
    for path in checkpoint.files:
        try:
            with path.open("rb") as file:
                start = 8 + int.from_bytes(file.read(8), "little")
                tensors = json.loads(file.read(min(start - 8, 2**24)))
                for name, tensor in sorted(tensors.items()):
                    if name != "__metadata__" and start + tensor["data_offsets"][1] > path.stat().st_size:
                        raise ValueError("cut short")
                    if encoder_key(name):
                        file.seek(start + tensor["data_offsets"][0])
                        digest.update(file.read(256))
        except (ValueError, KeyError, AttributeError) as error:
            raise SerError(f"the weights in {path} are damaged: delete that file and fetch them again") from error
    return digest.hexdigest()[:16]


def fetch_checkpoint(name: str, progress: Callable[[int, int], None]) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError, RepositoryNotFoundError
    from tqdm import tqdm

    class Meter(tqdm):
        def update(self, n: Any = 1) -> None:
            self.n += n or 0
            progress(int(self.n), int(self.total or self.n))

        def display(self, *args: Any, **kwargs: Any) -> None:
            pass

    try:
        hf_hub_download(name, _CONFIG, tqdm_class=Meter)
        try:
            hf_hub_download(name, _WEIGHTS, tqdm_class=Meter)
        except RemoteEntryNotFoundError:
            for shard in _weight_files(Path(hf_hub_download(name, _INDEX, tqdm_class=Meter))):
                hf_hub_download(name, shard, tqdm_class=Meter)
    except (RemoteEntryNotFoundError, RepositoryNotFoundError) as error:
        raise SerError(f"huggingface.co has no checkpoint {name} with safetensors weights") from error
    except Exception as error:  # the hub client raises its own, httpx's and the system's
        raise SerError(
            f"could not download {name} from huggingface.co "
            f"({getattr(error, 'strerror', None) or type(error).__name__}). With no "
            "network, the classic features (such as mfcc+ms+prosody) and the starter-lite model still work."
        ) from error


def _weight_files(index: Path | None) -> list[str]:
    if not index:
        return [_WEIGHTS]
    return sorted(
        {Path(file).name for name, file in json.loads(index.read_bytes())["weight_map"].items() if encoder_key(name)}
    )


def _local_file(source: str, name: str) -> Path | None:
    if Path(source).is_dir():
        return path if (path := Path(source, name)).is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(source, name)
    except ValueError:
        raise SerError(f"{source} is neither a folder nor the name of a checkpoint on huggingface.co") from None
    return Path(found) if isinstance(found, str) else None
