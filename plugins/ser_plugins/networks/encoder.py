"""Whisper's encoder (Radford and others, 2022), run on clips packed end to end, with no padding to 30 s."""

import os
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from torch.nn import functional

from ser_core.audio.spectrum import frame, mel_filterbank, power_spectrum
from ser_plugins.networks.checkpoint import Checkpoint, encoder_key
from ser_plugins.networks.device import best_device

_ROWS = 32  # matrices grow in these steps, so that compiled kernels are reused
_loading = threading.Lock()


class Layer(NamedTuple):
    """One layer's activations for all the packed clips, each of shape (steps, values)."""

    attended: torch.Tensor  # what attention gathered
    hidden: torch.Tensor  # inside the feed-forward block
    output: torch.Tensor


def log_mel(samples: np.ndarray, bands: int, range_db: float = 80) -> np.ndarray:
    """Whisper's own input at 80 dB; below that, with a soft floor."""
    power = power_spectrum(frame(samples, length=400, hop=160)[:-1], size=400)
    energy = power @ mel_filterbank(bands=bands, size=400)
    floor = energy.max() * 10 ** (-range_db / 10) * (range_db < 80)
    mel = np.log10(np.maximum(energy + floor, 1e-10))
    return (np.maximum(mel, mel.max() - 8) + 4) / 4


def load_encoder(checkpoint: Checkpoint, layers: int) -> "Encoder":
    """One copy, however many threads ask at once."""
    with _loading:
        return _load(checkpoint, layers, _precision())


class Encoder:
    def __init__(self, checkpoint: Checkpoint, layers: int, dtype: torch.dtype) -> None:
        self.heads, self.layers, self.dtype, self.device = checkpoint.heads, layers, dtype, best_device()
        self.weights: dict[str, torch.Tensor] = {}
        for path in checkpoint.files:
            with safe_open(path, "pt") as file:
                for name in file.keys():  # noqa: SIM118
                    if (key := encoder_key(name)) and not (
                        key.startswith("layers.") and int(key.split(".")[1]) >= layers
                    ):
                        exact = "norm" in key or "positions" in key
                        self.weights[key] = file.get_tensor(name).to(
                            self.device, torch.float32 if exact else dtype, copy=True
                        )

    @torch.inference_mode()
    def run(self, mels: Sequence[np.ndarray]) -> Iterator[Layer]:
        """Clip i takes `(len(mels[i]) + 1) // 2` rows of each layer, and attends only to itself."""
        embedded = [self._embed(mel) for mel in mels]
        lengths = [len(clip) for clip in embedded]
        state, steps = _padded(torch.cat(embedded)), sum(lengths)
        for number in range(self.layers):
            layer = f"layers.{number}"
            normed = self._norm(state, f"{layer}.self_attn_layer_norm")
            heads = [
                self._linear(normed, f"{layer}.self_attn.{part}_proj")[:steps]
                .float()
                .view(1, steps, self.heads, -1)
                .transpose(1, 2)
                for part in "qkv"
            ]
            clips = zip(*(part.split(lengths, dim=2) for part in heads), strict=True)
            attended = torch.cat(
                [functional.scaled_dot_product_attention(*clip)[0].transpose(0, 1).flatten(1) for clip in clips]
            )
            state = state + self._linear(_padded(attended), f"{layer}.self_attn.out_proj")
            hidden = functional.gelu(self._linear(self._norm(state, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
            state = state + self._linear(hidden, f"{layer}.fc2")
            yield Layer(attended, hidden[:steps], state[:steps])

    def _embed(self, mel: np.ndarray) -> torch.Tensor:
        """The two convolutions, as matrix products: those are quicker at ever-changing lengths."""
        state = torch.from_numpy(mel).to(self.device, self.dtype)
        for name, stride in (("conv1", 1), ("conv2", 2)):
            windows = functional.pad(state, (0, 0, 1, 1)).unfold(0, 3, stride).flatten(1)
            state = functional.gelu(self._linear(_padded(windows), name))[: len(windows)]
        return state + self.weights["embed_positions.weight"][: len(state)]

    def _linear(self, rows: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(
            rows.to(self.dtype), self.weights[f"{name}.weight"].flatten(1), self.weights.get(f"{name}.bias")
        )

    def _norm(self, rows: torch.Tensor, name: str) -> torch.Tensor:
        return functional.layer_norm(
            rows, rows.shape[1:], self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        ).to(self.dtype)


_load = lru_cache(maxsize=3)(Encoder)


def _padded(rows: torch.Tensor) -> torch.Tensor:
    return functional.pad(rows, (0, 0, 0, -len(rows) % _ROWS))


def _precision() -> torch.dtype:
    """bfloat16 where the processor multiplies it natively; elsewhere it is slower than float32."""
    native = best_device().type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native and not os.environ.get("SER_FLOAT32") else torch.float32
