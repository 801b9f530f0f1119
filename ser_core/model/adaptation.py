"""Make a personal model from a few takes of one voice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ser_core.compute.pools import one_blas_thread
from ser_core.corpus.labels import fold_label
from ser_core.errors import AudioError, SerError
from ser_core.limits import MAX_LABELS, MAX_TAKES
from ser_core.model.model import Model, prepare_speech
from ser_core.model.personal import Personal


@dataclass(frozen=True)
class Adaptation:
    """`before` and `after` are UAR on the takes, each judged by a model that did not have it."""

    model: Model
    before: float
    after: float
    skipped: list[str]


def adapt_model(model: Model, takes: Sequence[tuple[str, str, np.ndarray]]) -> Adaptation:
    """Each take is a name, an emotion and its samples. They add to any that the model has already."""
    old = model.personal
    labels, skipped = list(model.labels), []
    rows = list(zip(old.vectors, old.scores, old.truth, strict=True)) if old else []
    if len(rows) + len(takes) > MAX_TAKES:
        raise SerError(f"adapting takes at most {MAX_TAKES} clips; with more, train a model instead")
    for name, emotion, samples in takes:
        try:
            with one_blas_thread():
                vector, scores = model.listen(prepare_speech(samples))
        except AudioError as error:
            skipped.append(f"{name}: {error}")
            continue
        label = next(
            (known for known in labels if known.casefold() == fold_label(emotion).casefold()), fold_label(emotion)
        )
        if label not in labels:
            labels.append(label)
        vector = vector.astype(np.float16)
        rows = [row for row in rows if not np.array_equal(row[0], vector)] + [(vector, scores, labels.index(label))]
    if len(skipped) == len(takes):
        raise SerError(
            "there is no labelled take with speech in it to adapt to" + "".join(f"; {each}" for each in skipped[:3])
        )
    if len(labels) > MAX_LABELS:
        raise SerError(f"a model can know at most {MAX_LABELS} emotions")
    personal = Personal(labels, *map(np.array, zip(*rows, strict=True)))
    before, after = (
        float(np.mean([np.mean(answers[personal.truth == label] == label) for label in np.unique(personal.truth)]))
        for answers in (personal.scores.argmax(axis=1), personal.left_out().argmax(axis=1))
    )
    return Adaptation(replace(model, personal=personal), before, after, skipped)
