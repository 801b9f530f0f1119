"""A sample of a corpus, small enough that a lesson answers at once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ser_core.audio import RATE
from ser_core.audio.prepare import prepare
from ser_core.compute import Compute
from ser_core.corpus.clips import Clip, Corpus
from ser_core.evaluation.metrics import confusion
from ser_core.evaluation.splits import Split, speaker_folds
from ser_core.features.featureset import FeatureSet
from ser_core.features.table import FeatureTable, extract_table
from ser_core.model.examples import Examples, examples_of
from ser_core.model.pipeline import Pipeline, Scaler, fit_pipeline
from ser_core.model.setting import Setting
from ser_core.plugin.inner import balanced_sample
from ser_core.plugin.parameters import Value

FEATURES = "mfcc+prosody"
MOST_CLIPS = 400
_MOST_SPEAKERS = 12
_LONGEST_SECONDS = 8


@dataclass(frozen=True, eq=False)
class Material:
    corpus: Corpus
    compute: Compute

    @classmethod
    def of(cls, corpus: Corpus, compute: Compute) -> "Material":
        corpus.check_trainable()
        voices = set(corpus.speakers[:_MOST_SPEAKERS])
        clips = [clip for clip in corpus.usable if clip.speaker in voices]
        if len({clip.emotion for clip in clips}) < len(corpus.emotions) or len(clips) < MOST_CLIPS:
            clips = list(corpus.usable)
        rows = balanced_sample(np.array([clip.emotion for clip in clips]), MOST_CLIPS, 0)
        return cls(replace(corpus, clips=tuple(clips[row] for row in rows)), compute)

    @cached_property
    def names(self) -> list[str]:
        return FeatureSet(FEATURES).names()

    @cached_property
    def table(self) -> FeatureTable:
        """Not before it is needed: the first lessons draw one clip."""
        return extract_table(self.corpus.usable, FeatureSet(FEATURES), self.compute, frames=True)

    @property
    def labels(self) -> list[str]:
        return self.corpus.emotions

    @cached_property
    def emotions(self) -> list[str]:
        return [clip.emotion or "" for clip in self.corpus.usable]

    @cached_property
    def splits(self) -> list[Split]:
        return speaker_folds(self.corpus.usable, 0).splits

    @property
    def split(self) -> Split:
        return self.splits[0]

    @cached_property
    def map(self) -> np.ndarray:
        """Every clip on the first two principal components."""
        scaled = Scaler.fit(self.table.vectors, np.arange(self.table.clips)).apply(self.table.vectors)
        left, sizes, _ = np.linalg.svd(scaled, full_matrices=False)
        return left[:, :2] * sizes[:2]

    @cached_property
    def lstm(self) -> Pipeline:
        return self.fit("lstm", epochs=15)

    def examples(self, rows: np.ndarray) -> Examples:
        return examples_of(self.table, self.corpus.usable, self.labels, rows, training=False)

    def fit(self, classifier: str, *, train: np.ndarray | None = None, select: int = 0, **values: Value) -> Pipeline:
        setting = Setting(FEATURES, classifier, {classifier: values}, select=select)
        return fit_pipeline(setting, self.examples(self.split.train if train is None else train), len(self.labels))

    def confusion(self, pipeline: Pipeline, rows: np.ndarray | None = None) -> np.ndarray:
        tested = self.examples(self.split.test if rows is None else rows)
        return confusion(tested.labels, pipeline.probabilities(tested).argmax(axis=1), len(self.labels))

    def held_out(self, number: int) -> tuple[Clip, Examples]:
        row = self._held_out_row(number)
        return self.corpus.usable[row], self.examples(np.array([row]))

    def speech(self, number: int = 1) -> np.ndarray:
        return prepare(self.corpus.usable[self._held_out_row(number)].samples())[: _LONGEST_SECONDS * RATE]

    def _held_out_row(self, number: int) -> int:
        """One of the clips that `fit` leaves out, taking the emotions in turn."""
        test = self.split.test
        emotions = np.array(self.emotions)[test]
        own = test[emotions == np.unique(emotions)[(number - 1) % len(set(emotions))]]
        return int(own[(number - 1) // len(set(emotions)) % len(own)])
