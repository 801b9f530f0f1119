"""Learned state as JSON, plain arrays and, for scikit-learn objects, skops. Never pickle."""

import io
import math
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from ser_core.errors import SerError
from ser_core.plugin.classifier import Classifier


def learned_state(classifier: Classifier) -> dict[str, Any]:
    return {name: value for name, value in vars(classifier).items() if _is_learned(name)}


def restore_state(classifier: Classifier, state: Mapping[str, Any]) -> None:
    vars(classifier).update({name: value for name, value in state.items() if _is_learned(name)})


def flatten(value: Any, members: dict[str, bytes]) -> Any:
    """`value` as JSON. What JSON cannot hold is added to `members` and referred to by name."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [flatten(item, members) for item in value]
    if type(value) is dict and all(isinstance(key, str) for key in value):
        return {"dict": {key: flatten(item, members) for key, item in value.items()}}
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        buffer = io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        members[name := f"{len(members)}.npy"] = buffer.getvalue()
        return {"array": name}
    import skops.io

    members[name := f"{len(members)}.skops"] = skops.io.dumps(value)
    return {"skops": name, "scikit-learn": version("scikit-learn")}


def unflatten(value: Any, members: Mapping[str, bytes], trusted: Sequence[str] = ()) -> Any:
    """The reverse of `flatten`. `trusted` comes from the installed plugin, never from the file."""
    if isinstance(value, list):
        return [unflatten(item, members, trusted) for item in value]
    if not isinstance(value, dict):
        return value
    if "dict" in value:
        return {key: unflatten(item, members, trusted) for key, item in value["dict"].items()}
    if "array" in value:
        return _read_array(members[value["array"]])
    return _read_skops(members[value["skops"]], str(value["scikit-learn"]), trusted)


def _is_learned(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")


def _read_array(data: bytes) -> np.ndarray:
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if math.prod(shape) * dtype.itemsize > len(data):
        raise ValueError("an array is larger than its data")
    return np.load(io.BytesIO(data), allow_pickle=False)


def _read_skops(data: bytes, needed: str, trusted: Sequence[str]) -> Any:
    import zipfile

    import skops.io

    if needed.split(".")[:2] != version("scikit-learn").split(".")[:2]:
        raise SerError(f"it needs scikit-learn {needed}, but {version('scikit-learn')} is installed")
    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > len(data):
        raise ValueError("its estimator is compressed, which this program never writes")
    if unknown := sorted(set(skops.io.get_untrusted_types(data=data)) - set(trusted)):
        raise SerError(f"it holds types that its plugin does not declare in trusted_types: {', '.join(unknown)}")
    return skops.io.loads(data, trusted=list(trusted))
