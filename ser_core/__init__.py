"""Speech emotion recognition. docs/api.md describes this interface.

Names load on first use, so that `ser --help` and workers import only what they need.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "SerError": "errors",
    "Workspace": "workspace",
    **dict.fromkeys(["open_corpus", "extract", "evaluate", "train", "open_model", "predict", "adapt"], "api"),
    "save_model": "model.file",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ser_core' has no attribute {name!r}")
    return getattr(import_module(f"ser_core.{_HOMES[name]}"), name)
