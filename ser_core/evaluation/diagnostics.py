"""Further experiments that explain a result. None of them feeds back into a model."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ser_core.compute import Compute
from ser_core.corpus.clips import Clip
from ser_core.errors import SerError
from ser_core.evaluation.experiment import over_splits, table_for
from ser_core.evaluation.metrics import confusion, uar
from ser_core.evaluation.run import Result, Run
from ser_core.evaluation.splits import Plan, Split, paper_splits, speaker_folds
from ser_core.model.examples import Examples
from ser_core.model.pipeline import fit_pipeline
from ser_core.model.setting import Setting
from ser_core.plugin.inner import balanced_sample

_SHARES = (0.1, 0.25, 0.5, 1.0)
_MAX_SPLITS = 5
_MAX_CLIPS = 300


def investigate(run: Run, result: Result, compute: Compute) -> Result:
    """Adds a learning curve, feature importance, and scores for these voices and for a new one."""
    setting, corpus = result.setting, run.corpus
    table = table_for([setting], corpus, compute)
    labels = np.array([clip.emotion for clip in corpus.usable])
    splits = run.plan.splits[:_MAX_SPLITS]

    def scores(plan: Plan, label: str) -> list[float]:
        pairs = [(setting, split) for split in plan.splits]
        return uar(
            np.sum(list(over_splits(_confusions, pairs, table, corpus, plan.new_voices, compute, label)), axis=0)
        ).tolist()

    curve = []
    for share in _SHARES:
        smaller = [_shrunk(split, labels, share, setting.seed) for split in splits]
        trained, tested = scores(replace(run.plan, splits=smaller), f"Learning from {share:.0%} of the clips")
        curve.append(
            {"clips": round(np.mean([len(split.train) for split in smaller])), "training": trained, "test": tested}
        )
    voices = {"these voices": scores(paper_splits(corpus.usable, setting.seed), "Testing on these voices")[1]}
    try:
        if (plan := speaker_folds(corpus.usable, setting.seed)).new_voices:
            voices["a new voice"] = scores(plan, "Testing on new voices")[1]
    except SerError:
        pass  # the speakers allow no such test, and the report says so
    families = _families(setting)
    measure = partial(_importance, list(families.values()))
    pairs = [(setting, split) for split in splits]
    losses = np.mean(
        list(over_splits(measure, pairs, table, corpus, run.plan.new_voices, compute, "Weighing features")), axis=0
    )
    return replace(
        result,
        insight={"learning": curve, "voices": voices, "importance": dict(zip(families, losses.tolist(), strict=True))},
    )


def likely_mislabelled(run: Run, count: int = 20) -> list[tuple[Clip, str, float]]:
    """The clips that the best result, which never trained on them, most firmly heard as something else."""
    rows: dict[Clip, list[Any]] = defaultdict(list)
    for prediction in run.predictions(run.ranked()[0]):
        rows[prediction.clip].append(prediction.probabilities)
    doubts = []
    for clip, own in rows.items():
        mean = own[0] if len(own) == 1 else np.mean(own, axis=0)
        if (heard := run.labels[int(mean.argmax())]) != clip.emotion:
            doubts.append((mean[run.labels.index(clip.emotion or "")] - mean.max(), clip, heard, float(mean.max())))
    return [doubt[1:] for doubt in sorted(doubts, key=lambda doubt: doubt[0])[:count]]


def _shrunk(split: Split, labels: np.ndarray, share: float, seed: int) -> Split:
    count = max(round(share * len(split.train)), 2 * len(np.unique(labels)))
    return replace(split, train=split.train[balanced_sample(labels[split.train], count, seed)])


def _confusions(setting: Setting, train: Examples, test: Examples, classes: int) -> np.ndarray:
    pipeline = fit_pipeline(setting, train, classes)
    sides = (train.take(balanced_sample(train.labels, _MAX_CLIPS, 0)), test)
    return np.array([confusion(side.labels, pipeline.probabilities(side).argmax(axis=1), classes) for side in sides])


def _families(setting: Setting) -> dict[str, list[int]]:
    """Columns whose names differ only after the last underscore, such as all the statistics of pitch."""
    features = setting.feature_set()
    frames = setting.new_classifier().wants_frames() and any(features.hops())
    names = [
        f"{part.name}.{name}"
        for part in features.parts
        for name in (frames and part.extractor.frame_names()) or part.extractor.names()
    ]
    stems = [name.rpartition("_")[0] or name for name in names]
    families = defaultdict(list)
    shared = {stem for stem, count in Counter(stems).items() if count > 2}
    for column, (name, stem) in enumerate(zip(names, stems, strict=True)):
        families[stem if stem in shared else name].append(column)
    return dict(families)


def _importance(
    families: list[list[int]], setting: Setting, train: Examples, test: Examples, classes: int
) -> np.ndarray:
    """How far the true emotion's probability falls, on test clips, when each family is held at its mean."""
    pipeline, test = fit_pipeline(setting, train, classes), test.take(balanced_sample(test.labels, _MAX_CLIPS, 0))
    blanks = [None, *map(np.array, families)]
    belief = np.array(
        [pipeline.probabilities(test, blank)[np.arange(len(test)), test.labels].mean() for blank in blanks]
    )
    return belief[0] - belief[1:]
