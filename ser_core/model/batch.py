"""Classify many files, and write the answers as JSON or CSV."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from ser_core.audio.decode import decode
from ser_core.compute import Compute, Progress, batched, no_progress
from ser_core.corpus.scan import read_file
from ser_core.corpus.sheets import write_csv
from ser_core.corpus.source import Source
from ser_core.errors import AudioError, SerError
from ser_core.model.model import Model, Prediction
from ser_core.model.timeline import Segment, judge

_MIN_BYTES, _BATCH_BYTES = 2**17, 2**22  # so a batch has at most 32 files


@dataclass(frozen=True)
class Answer:
    file: str
    prediction: Prediction
    segments: list[Segment] | None = None

    def as_json(self) -> dict[str, Any]:
        def fields(prediction: Prediction) -> dict[str, Any]:
            reason = {"reason": prediction.reason} if prediction.reason else {}
            return {
                "emotion": prediction.emotion,
                "probabilities": prediction.probabilities,
                "notes": prediction.notes,
                **reason,
            }

        segments = [{"start": each.start, "end": each.end, **fields(each.prediction)} for each in self.segments or []]
        return {
            "file": self.file,
            **fields(self.prediction),
            **({} if self.segments is None else {"segments": segments}),
        }


def answer_paths(
    model: Model, given: Iterable[str | Path], compute: Compute, labels: Sequence[str] = (), *, segments: bool = False
) -> list[Answer]:
    """An answer for each file, and for each file inside a folder, on every core."""
    names = _files(given)
    batches = list(
        batched(names, lambda name: _MIN_BYTES + (os.path.getsize(name) if os.path.isfile(name) else 0), _BATCH_BYTES)
    )
    tasks = ((model, [(name, _read(name)) for name in batch], labels, segments) for batch in batches)
    here = any(part.extractor.uses_accelerator() for part in model.features.parts)
    return list(chain.from_iterable(compute.map(_answer_all, tasks, len(batches), "Classifying", here=here)))


def answer(
    model: Model,
    name: str,
    data: bytes,
    labels: Sequence[str] = (),
    *,
    segments: bool = False,
    progress: Progress = no_progress,
) -> Answer:
    """A file that cannot be decoded gets a reason."""
    try:
        prediction, found = judge(model, decode(data), labels, segments=segments, progress=progress)
    except AudioError as error:
        prediction, found = Prediction(None, reason=str(error)), []
    return Answer(name, prediction, found if segments else None)


def answers_csv(answers: Sequence[Answer]) -> str:
    """A row per file, followed by a row per segment where there is a timeline."""
    labels = list(dict.fromkeys(label for each in answers for label in each.prediction.probabilities))

    def cells(prediction: Prediction) -> list[object]:
        probabilities = [
            round(prediction.probabilities[label], 4) if label in prediction.probabilities else "" for label in labels
        ]
        return [prediction.emotion, *probabilities, prediction.reason or " ".join(prediction.notes)]

    rows = []
    for file in answers:
        rows.append([file.file, "", "", *cells(file.prediction)])
        rows += [[file.file, each.start, each.end, *cells(each.prediction)] for each in file.segments or []]
    return write_csv(["file", "start", "end", "emotion", *(f"p_{label}" for label in labels), "notes"], rows)


def _files(given: Iterable[str | Path]) -> list[str]:
    found: list[str] = []
    for name in map(str, given):
        if not Path(name).is_dir():
            found.append(name)
            continue
        source = Source(name)
        source.add_folder(Path(name))
        if not source.files:
            raise SerError(f"{name} holds no files")
        found += [os.path.join(name, path.relative_to(name)) for path in source.files.values()]
    if not any(map(os.path.exists, found)):
        raise SerError(f"{found[0]}: no such file or folder" if found else "no audio was given")
    return found


def _read(name: str) -> bytes | str:
    """The content, or why it cannot be had."""
    try:
        return read_file(Path(name))
    except AudioError as error:
        return str(error)


def _answer_all(
    model: Model, files: list[tuple[str, bytes | str]], labels: Sequence[str], segments: bool
) -> list[Answer]:
    return [
        answer(model, name, data, labels, segments=segments)
        if isinstance(data, bytes)
        else Answer(name, Prediction(None, reason=data), [] if segments else None)
        for name, data in files
    ]
