"""Classify recordings of any length: whole, or stretch by stretch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ser_core.audio.decode import Recording
from ser_core.audio.speech import find_utterances
from ser_core.compute import Progress, no_progress
from ser_core.model.model import Model, Prediction

WHOLE_SECONDS = 30


@dataclass(frozen=True)
class Segment:
    start: float
    end: float
    prediction: Prediction


def timeline(
    model: Model, recording: Recording, labels: Sequence[str] = (), progress: Progress = no_progress
) -> list[Segment]:
    """Each stretch of speech between pauses, with its emotion."""
    spans, segments = find_utterances(recording.samples), []
    for done, (start, end) in enumerate(spans, 1):
        prediction = model.predict(recording.cut(start, end), labels)
        if prediction.emotion:
            segments.append(Segment(start, end, prediction))
        progress("Classifying", done, len(spans))
    return segments


def judge(
    model: Model,
    recording: Recording,
    labels: Sequence[str] = (),
    *,
    segments: bool = False,
    progress: Progress = no_progress,
) -> tuple[Prediction, list[Segment]]:
    """One answer for a recording, and its timeline if asked for. A long one gets the mean of its stretches."""
    if recording.seconds <= WHOLE_SECONDS:
        return model.predict(recording, labels), timeline(model, recording, labels) if segments else []
    found = timeline(model, recording, labels, progress)
    if not found:
        return Prediction(None, reason="no speech heard"), []
    rows = [list(segment.prediction.probabilities.values()) for segment in found]
    mean = np.average(rows, axis=0, weights=[segment.end - segment.start for segment in found])
    note = f"This is the mean over {len(found)} stretches of speech."
    return Prediction.of(dict(zip(found[0].prediction.probabilities, mean.tolist(), strict=True)), [note]), found
