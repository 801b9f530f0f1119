"""A model as one file, which runs no code when it is opened. docs/formats.md describes it."""

import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from ser_core.audio.prepare import PREPARATION
from ser_core.errors import SerError
from ser_core.files import pack, unpack, write_atomically
from ser_core.limits import MAX_LABELS, MAX_MODEL_BYTES
from ser_core.model.model import Model
from ser_core.model.personal import Personal
from ser_core.model.pipeline import Pipeline, Scaler
from ser_core.model.setting import Setting
from ser_core.plugin.state import flatten, learned_state, restore_state, unflatten

FORMAT = 1
SUFFIX = ".ser"
_CARD_TYPES = {"corpus": str, "fingerprint": str, "clips": int, "speakers": int, "synthetic": bool, "notes": list}


def save_model(model: Model, path: str | Path) -> None:
    write_atomically(Path(path), model_to_bytes(model))


def load_model(path: str | Path) -> Model:
    path = Path(path)
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise SerError(f"{path} is larger than the limit of {MAX_MODEL_BYTES // 2**20} MB for a model")
    return model_from_bytes(path.read_bytes(), str(path))


def model_to_bytes(model: Model) -> bytes:
    members: dict[str, bytes] = {}
    pipeline = model.pipeline
    # Every parameter is written out, so that a later change of defaults changes no saved model.
    parameters = {part.name: part.extractor.get_params() for part in model.features.parts}
    parameters[model.setting.classifier] = pipeline.classifier.get_params()
    shared_scaler = np.array_equal(model.vector_scaler.mean, pipeline.scaler.mean)
    arrays = {
        "vector_scaler": asdict(model.vector_scaler),
        "input_scaler": None if shared_scaler else asdict(pipeline.scaler),
        "columns": pipeline.columns,
        "personal": model.personal and asdict(model.personal),
    }
    manifest = {
        "format": FORMAT,
        "preparation": PREPARATION,
        "setting": asdict(replace(model.setting, parameters=parameters)),
        "extractor_versions": [part.extractor.version for part in model.features.parts],
        "weights_hashes": model.weights_hashes,
        "labels": model.trained_labels,
        "strangeness_limit": model.strangeness_limit,
        "card": model.card,
        "arrays": flatten(arrays, members),
        "classifier": flatten(learned_state(pipeline.classifier), members),
    }
    return pack(manifest, members)


def model_from_bytes(data: bytes, name: str, *, as_owner: bool = True) -> Model:
    """Raises SerError for anything but a whole model that the installed plugins can run."""
    try:
        manifest, members = unpack(data, "it", FORMAT)
        setting = Setting(**manifest["setting"])
        setting.check(as_owner=as_owner)
        model = _assemble(setting, manifest, members)
        _try_out(model)
    except SerError as error:
        raise SerError(f"cannot open the model {name}: {error}") from error
    except zipfile.BadZipFile as error:
        raise SerError(
            f"{name} is not a whole SER Studio model: it is cut short, damaged or of another kind, such as a pickle"
        ) from error
    except Exception as error:  # a stranger's file can be wrong in any way
        raise SerError(f"{name} is damaged, or is not a SER Studio model ({type(error).__name__}: {error})") from error
    return model


def _assemble(setting: Setting, manifest: dict[str, Any], members: dict[str, bytes]) -> Model:
    versions = [part.extractor.version for part in setting.feature_set().parts]
    if (manifest["preparation"], manifest["extractor_versions"]) != (PREPARATION, versions):
        raise SerError(f"it was trained on another version of {setting.features} than the one installed")
    classifier, labels, arrays = setting.new_classifier(), manifest["labels"], unflatten(manifest["arrays"], members)
    restore_state(classifier, unflatten(manifest["classifier"], members, classifier.trusted_types))
    vector_scaler = Scaler(**arrays["vector_scaler"])
    scaler = Scaler(**arrays["input_scaler"]) if arrays["input_scaler"] else vector_scaler
    pipeline = Pipeline(setting.classifier, classifier, scaler, arrays["columns"], len(labels))
    personal = Personal(**arrays["personal"]) if arrays["personal"] else None
    limit, hashes = float(manifest["strangeness_limit"]), manifest["weights_hashes"]
    return Model(setting, labels, pipeline, vector_scaler, limit, hashes, manifest["card"], personal)


def _try_out(model: Model) -> None:
    """Classify an empty clip, so that parts which do not fit together fail now and not in front of a class."""
    for labels in (model.trained_labels, model.labels):
        if not 2 <= len(set(labels)) == len(labels) <= MAX_LABELS or not all(
            isinstance(label, str) for label in labels
        ):
            raise ValueError("its labels are not distinct words")
    score = model.card["score"] or {"uar": 0.0, "protocol": ""}
    if (
        not all(isinstance(model.card[key], kind) for key, kind in _CARD_TYPES.items())
        or not 0 <= score["uar"] <= 1
        or "protocol" not in score
    ):
        raise ValueError("its card is malformed")
    if len(model.weights_hashes) != len(model.features.parts):
        raise ValueError("it does not name its weights")
    if model.features.missing_downloads():
        return  # some extractors cannot name their values until then
    widths = [len(part.extractor.frame_names() or part.extractor.names()) for part in model.features.parts]
    vector = np.zeros(len(model.features.names()), np.float32)
    scores = model.classify(vector, np.zeros((5, sum(widths)), np.float32))
    if model.personal and not np.isfinite(model.personal.correct(model.vector_scaler.apply(vector), scores)).all():
        raise ValueError("its takes are malformed")
