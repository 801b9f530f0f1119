"""Scaling, feature selection, tuning and the classifier, all learned from training examples alone."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ser_core.errors import SerError
from ser_core.features.sequences import LazyFrames
from ser_core.model.examples import Examples
from ser_core.model.setting import Setting
from ser_core.plugin import Classifier, Inputs
from ser_core.plugin.inner import balanced_weights, inner_splits
from ser_core.plugin.parameters import Value

_CLIP_AT = 8  # deviations: one wild feature must not decide the answer
_FRAME_SAMPLE = 2000


@dataclass(frozen=True)
class Scaler:
    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, matrix: np.ndarray, rows: np.ndarray) -> "Scaler":
        chunks = np.array_split(rows, 1 + len(rows) // 256)
        mean = sum(matrix[chunk].sum(axis=0, dtype=np.float64) for chunk in chunks) / len(rows)
        scale = np.sqrt(sum(np.square(matrix[chunk] - mean).sum(axis=0) for chunk in chunks) / len(rows))
        return cls(np.asarray(mean, np.float32), np.where(scale > 1e-8, scale, 1).astype(np.float32))

    def apply(self, matrix: np.ndarray, *, in_place: bool = False) -> np.ndarray:
        scaled = np.subtract(matrix, self.mean, out=matrix if in_place else None)
        scaled /= self.scale
        return np.clip(scaled, -_CLIP_AT, _CLIP_AT, out=scaled)


@dataclass(frozen=True)
class Pipeline:
    name: str
    classifier: Classifier
    scaler: Scaler  # of the frames where the classifier reads frames, else of the vectors
    columns: np.ndarray | None
    classes: int
    tuned: dict[str, Value] = field(default_factory=dict)

    def inputs(self, examples: Examples, blank: np.ndarray | None = None) -> Inputs:
        """What the classifier sees. The `blank` columns are set to their training mean."""

        def finish(scaled: np.ndarray) -> np.ndarray:
            if blank is not None:
                scaled[:, blank] = 0
            return scaled if self.columns is None else scaled[:, self.columns]

        if reads_frames(self.classifier, examples) and (frames := examples.frames):
            return LazyFrames(lambda row: finish(self.scaler.apply(frames(row))), examples.frame_rows)
        vectors = finish(self.scaler.apply(examples.vectors[examples.rows], in_place=True))
        return list(vectors[:, None]) if self.classifier.wants_frames() else vectors

    def probabilities(self, examples: Examples, blank: np.ndarray | None = None) -> np.ndarray:
        """Shape (examples, classes). A class that training lacked gets zero."""
        result = np.zeros((len(examples), self.classes))
        with _blaming(self.name):
            for chunk in np.array_split(np.arange(len(examples)), 1 + len(examples) // 1024):
                known = vars(self.classifier)["classes_"]
                result[np.ix_(chunk, known)] = self.classifier.predict_proba(self.inputs(examples.take(chunk), blank))
            if not (np.all(result >= 0) and np.allclose(result.sum(axis=1), 1, atol=1e-3)):
                raise ValueError("it gave numbers that are not probabilities")
        return result


def reads_frames(classifier: Classifier, examples: Examples) -> bool:
    return classifier.wants_frames() and examples.frames is not None


def fit_pipeline(setting: Setting, examples: Examples, classes: int) -> Pipeline:
    return _fit(setting, examples, classes, _tune(setting, examples, classes) if setting.tune else {})


def _fit(setting: Setting, examples: Examples, classes: int, tuned: dict[str, Value]) -> Pipeline:
    classifier = setting.new_classifier(tuned)
    matrix, rows, labels = examples.vectors, examples.rows, examples.labels
    if reads_frames(classifier, examples) and examples.frames:
        some = examples.take(np.random.default_rng(0).permutation(len(examples))[:_FRAME_SAMPLE])
        frames = [np.array(clip[:: 1 + len(clip) // 20]) for clip in map(examples.frames, some.frame_rows)]
        matrix, labels = np.vstack(frames), np.repeat(some.labels, [len(clip) for clip in frames])
        rows = np.arange(len(matrix))
    columns = _best_columns(matrix[rows], labels, setting.select) if 0 < setting.select < matrix.shape[1] else None
    pipeline = Pipeline(setting.classifier, classifier, Scaler.fit(matrix, rows), columns, classes, tuned)
    with _blaming(setting.classifier):
        offered = {"groups": examples.groups, "sample_weight": examples.weights}
        taken = {name: value for name, value in offered.items() if name in inspect.signature(classifier.fit).parameters}
        classifier.fit(pipeline.inputs(examples), examples.labels, **taken)
    return pipeline


def _tune(setting: Setting, examples: Examples, classes: int) -> dict[str, Value]:
    """The declared candidates with the best UAR on inner folds. A parameter that the user set stays as set."""
    fixed = setting.parameters.get(setting.classifier, {})
    options = {
        name: each.tune
        for name, each in setting.new_classifier().parameters().items()
        if each.tune and name not in fixed
    }
    splits = inner_splits(examples.labels, examples.groups, seed=setting.seed)

    def score(values: dict[str, Value]) -> float:
        truth, right = [], []
        for train, held in splits:
            tested = examples.take(held[examples.original[held]])
            predicted = _fit(setting, examples.take(train), classes, values).probabilities(tested).argmax(axis=1)
            truth.append(tested.labels)
            right.append(predicted == tested.labels)
        return float(np.average(np.concatenate(right), weights=balanced_weights(np.concatenate(truth))))

    candidates = [dict(zip(options, values, strict=True)) for values in product(*options.values())]
    return max(candidates, key=score) if options and splits else {}


def _best_columns(matrix: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """The columns with the largest share of their variance between emotions, as ranked by an F test."""
    mean = matrix.mean(axis=0)
    between = sum(
        np.mean(labels == label) * (matrix[labels == label].mean(axis=0) - mean) ** 2 for label in np.unique(labels)
    )
    return np.sort(np.argsort(-between / (matrix.var(axis=0) + 1e-12), kind="stable")[:count])


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except SerError:
        raise
    except Exception as error:
        raise SerError(f"the classifier plugin {name} failed: {type(error).__name__}: {error}") from error
