"""The record of a comparison: what was tested, how, and every prediction."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ser_core.corpus.clips import Clip, Corpus
from ser_core.evaluation import metrics
from ser_core.evaluation.splits import Plan
from ser_core.evaluation.statistics import MIN_SPEAKERS, interval
from ser_core.model.setting import Setting


@dataclass(frozen=True)
class Result:
    """One setting's probabilities for the test clips of every split, in order."""

    setting: Setting
    probabilities: np.ndarray
    notes: list[str] = field(default_factory=list)
    histories: list[dict[str, list[float]]] = field(default_factory=list)
    tuned: list[dict[str, Any]] = field(default_factory=list)
    insight: dict[str, Any] = field(default_factory=dict)  # from diagnostics.investigate

    @cached_property
    def predicted(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)


class Score(NamedTuple):
    uar: float
    accuracy: float
    interval: tuple[float, float] | None  # 95%, over speakers
    chance: float


class Prediction(NamedTuple):
    clip: Clip
    split: str
    predicted: str
    probabilities: np.ndarray


@dataclass(frozen=True)
class Run:
    corpus: Corpus
    protocol: str
    plan: Plan
    results: list[Result]
    failures: list[str]
    versions: dict[str, str]
    seconds: float
    command: list[str] = field(default_factory=list)  # arguments of `ser` that repeat it
    paper: str | None = None

    @property
    def labels(self) -> list[str]:
        return self.corpus.emotions

    @cached_property
    def tested(self) -> list[Clip]:
        return [self.corpus.usable[index] for split in self.plan.splits for index in split.test]

    @cached_property
    def truth(self) -> np.ndarray:
        return np.searchsorted(self.labels, np.array([clip.emotion for clip in self.tested]))

    @cached_property
    def split_numbers(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.plan.splits)), [len(split.test) for split in self.plan.splits])

    @cached_property
    def speakers(self) -> np.ndarray:
        return np.array([clip.speaker or "unknown" for clip in self.tested])

    @property
    def has_enough_speakers(self) -> bool:
        return len(np.unique(self.speakers)) >= MIN_SPEAKERS

    def confusion(self, result: Result) -> np.ndarray:
        return metrics.confusion(self.truth, result.predicted, len(self.labels))

    def confusion_by(self, result: Result, units: np.ndarray) -> np.ndarray:
        return metrics.confusion_by(units, self.truth, result.predicted, len(self.labels))

    def score(self, result: Result) -> Score:
        matrix = self.confusion(result)
        bounds = interval(self.confusion_by(result, self.speakers)) if self.has_enough_speakers else None
        return Score(
            float(metrics.uar(matrix)), float(metrics.accuracy(matrix)), bounds, 1 / len(np.unique(self.truth))
        )

    def card_score(self, result: Result) -> dict[str, Any]:
        """The score as a model's card states it."""
        caution = "" if self.plan.new_voices else ", optimistic"
        return {"uar": self.score(result).uar, "protocol": self.plan.description + caution}

    def uar_by(self, result: Result, trait: str) -> dict[str, float]:
        """UAR for each `speaker` or `sex`."""
        units = np.array([getattr(clip, trait) or "unknown" for clip in self.tested])
        return dict(zip(np.unique(units).tolist(), metrics.uar(self.confusion_by(result, units)).tolist(), strict=True))

    def predictions(self, result: Result) -> Iterator[Prediction]:
        for clip, split, predicted, row in zip(
            self.tested, self.split_numbers, result.predicted, result.probabilities, strict=True
        ):
            yield Prediction(clip, self.plan.splits[split].name, self.labels[predicted], row)

    def clips_in_cell(self, result: Result, true: str, predicted: str) -> list[Clip]:
        """The clips behind one cell of the confusion matrix, the most confident first."""
        rows = np.flatnonzero(
            (self.truth == self.labels.index(true)) & (result.predicted == self.labels.index(predicted))
        )
        return list(
            dict.fromkeys(self.tested[row] for row in rows[np.argsort(-result.probabilities[rows].max(axis=1))])
        )

    def ranked(self) -> list[Result]:
        return sorted(self.results, key=lambda result: -metrics.uar(self.confusion(result)))

    def caveats(self) -> list[str]:
        """What a reader must know beside every score of this run."""
        said = []
        if not self.plan.new_voices:
            said.append("These scores are optimistic: the same voices may be in training and test.")
        if self.corpus.synthetic:
            said.append("The corpus is synthetic, so these scores say nothing about real voices.")
        if any(result.setting.speaker_norm for result in self.results):
            said.append(
                "Speaker normalisation uses the test speaker's other clips: do not compare with published figures."
            )
        return [*said, *self.plan.warnings]

    def remarks(self, result: Result) -> list[str]:
        """What a reader must know beside one result."""
        answers = np.bincount(result.predicted, minlength=len(self.labels)) / len(self.truth)
        truths = np.bincount(self.truth, minlength=len(self.labels)) / len(self.truth)
        top = int(answers.argmax())
        if answers[top] > 0.75 and answers[top] - truths[top] > 0.3 * (1 - truths[top]):
            return [f"It gives nearly one answer: {self.labels[top]} for {answers[top]:.0%} of clips.", *result.notes]
        return result.notes
