"""Classify many files, and write the answers as JSON or CSV."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ser_core.audio.decode import decode
from ser_core.compute import Progress, no_progress
from ser_core.corpus.scan import read_file
from ser_core.corpus.sheets import write_csv
from ser_core.corpus.source import Source
from ser_core.errors import AudioError, SerError
from ser_core.model.model import Model, Prediction
from ser_core.model.timeline import Segment, judge

NamedAudio = tuple[str, Callable[[], bytes]]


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


def audio_files(given: Iterable[str | Path]) -> list[NamedAudio]:
    """Files as given, and the files inside folders."""
    found: list[str] = []
    for name in map(str, given):
        if Path(name).is_dir():
            source = Source(name)
            source.add_folder(Path(name))
            if not source.files:
                raise SerError(f"{name} holds no files")
            found += [os.path.join(name, path.relative_to(name)) for path in source.files.values()]
        else:
            found.append(name)
    if not any(map(os.path.exists, found)):
        raise SerError(f"{found[0]}: no such file or folder" if found else "no audio was given")
    return [(name, partial(read_file, Path(name))) for name in found]


def answer_files(
    model: Model,
    files: Sequence[NamedAudio],
    labels: Sequence[str] = (),
    *,
    segments: bool = False,
    progress: Progress = no_progress,
) -> Iterator[Answer]:
    """A file that cannot be read gets a reason, and the rest go on."""
    for done, (name, read) in enumerate(files, 1):
        try:
            prediction, found = judge(model, decode(read()), labels, segments=segments, progress=progress)
        except AudioError as error:
            prediction, found = Prediction(None, reason=str(error)), []
        progress("Classifying", done, len(files))
        yield Answer(name, prediction, found if segments else None)


def answers_csv(answers: Sequence[Answer]) -> str:
    """A row per file, followed by a row per segment where there is a timeline."""
    labels = list(max((answer.prediction.probabilities for answer in answers), key=len))

    def cells(prediction: Prediction) -> list[object]:
        probabilities = [
            round(prediction.probabilities[label], 4) if label in prediction.probabilities else "" for label in labels
        ]
        return [prediction.emotion, *probabilities, prediction.reason or " ".join(prediction.notes)]

    rows = []
    for answer in answers:
        rows.append([answer.file, "", "", *cells(answer.prediction)])
        rows += [[answer.file, each.start, each.end, *cells(each.prediction)] for each in answer.segments or []]
    return write_csv(["file", "start", "end", "emotion", *(f"p_{label}" for label in labels), "notes"], rows)
