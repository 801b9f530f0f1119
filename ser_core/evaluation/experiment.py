"""Train and test settings on the same splits."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ser_core.compute import Compute, content_key
from ser_core.compute.pools import stop_local_workers
from ser_core.corpus.clips import Corpus
from ser_core.errors import SerError
from ser_core.evaluation.design import Experiment
from ser_core.evaluation.run import Result, Run
from ser_core.evaluation.splits import Split
from ser_core.features.featureset import split_features
from ser_core.features.table import FeatureTable, extract_table
from ser_core.model.examples import Examples, examples_of
from ser_core.model.pipeline import fit_pipeline
from ser_core.model.setting import Setting
from ser_core.plugin.registry import CLASSIFIERS, EXTRACTORS

T = TypeVar("T")
_MAX_TRAVELLING_BYTES = 150 * 2**20  # past this, a copy per worker costs more than it gains


class _Outcome(NamedTuple):
    probabilities: np.ndarray
    notes: list[str]
    history: dict[str, list[float]]
    tuned: dict[str, Any]


def run_experiment(experiment: Experiment, compute: Compute) -> Run:
    """A setting whose plugin fails is listed under `failures`, and the others still run."""
    started, results, failures = time.perf_counter(), [], []
    by_features: dict[str, list[Setting]] = {}
    for setting in experiment.settings:
        key = content_key(
            setting.features,
            [setting.parameters.get(part) for part in split_features(setting.features)],
            setting.augment,
            setting.speaker_norm,
        )
        by_features.setdefault(key, []).append(setting)
    for settings in by_features.values():
        try:
            table = table_for(settings, experiment.corpus, compute)
        except SerError as error:
            failures.append(str(error))
            continue
        pairs = [(setting, split) for setting in settings for split in experiment.plan.splits]
        label = f"Training on {settings[0].features}"
        outcomes = list(
            over_splits(fit_and_test, pairs, table, experiment.corpus, experiment.plan.new_voices, compute, label)
        )
        del table
        for setting, own in zip(settings, np.split(np.arange(len(pairs)), len(settings)), strict=True):
            if errors := [outcome for index in own if isinstance(outcome := outcomes[index], str)]:
                failures.append(errors[0])
            else:
                results.append(_result(setting, [outcomes[index] for index in own]))
    if not results:
        raise SerError(failures[0])
    seconds, versions = time.perf_counter() - started, _versions(experiment.settings)
    return Run(
        experiment.corpus,
        experiment.protocol,
        experiment.plan,
        results,
        failures,
        versions,
        seconds,
        experiment.command,
        experiment.paper,
    )


def table_for(settings: Sequence[Setting], corpus: Corpus, compute: Compute) -> FeatureTable:
    """The features that these settings share."""
    frames = any(setting.new_classifier().wants_frames() for setting in settings)
    table = extract_table(corpus.usable, settings[0].feature_set(), compute, frames=frames, copies=settings[0].augment)
    return table.centred_per_speaker([clip.speaker for clip in corpus.usable]) if settings[0].speaker_norm else table


def over_splits(
    function: Callable[[Setting, Examples, Examples, int], T],
    pairs: Sequence[tuple[Setting, Split]],
    table: FeatureTable,
    corpus: Corpus,
    new_voices: bool,
    compute: Compute,
    label: str,
) -> Iterator[T]:
    """`function(setting, training examples, test examples, classes)` for each pair, in parallel."""
    large = table.vectors.nbytes + table.frame_bytes > _MAX_TRAVELLING_BYTES
    here = (large or len(pairs) == 1) and not compute.scheduler
    if large:
        stop_local_workers()

    def task(setting: Setting, split: Split) -> tuple[Setting, Examples, Examples, int]:
        own = table if setting.new_classifier().wants_frames() else replace(table, frames=None)
        train = examples_of(own, corpus.usable, corpus.emotions, split.train, training=True, by_speaker=new_voices)
        test = examples_of(own, corpus.usable, corpus.emotions, split.test, training=False)
        return setting, train if here else train.detached(), test if here else test.detached(), len(corpus.emotions)

    return compute.map(function, (task(*pair) for pair in pairs), len(pairs), label, here=here)


def fit_and_test(setting: Setting, train: Examples, test: Examples, classes: int) -> _Outcome | str:
    """The outcome of one split, or why its plugin failed."""
    try:
        pipeline = fit_pipeline(setting, train, classes)
        state = vars(pipeline.classifier)
        return _Outcome(
            pipeline.probabilities(test), state.get("notes_", []), state.get("history_", {}), pipeline.tuned
        )
    except SerError as error:
        return str(error)


def _result(setting: Setting, outcomes: list[_Outcome]) -> Result:
    return Result(
        setting,
        np.vstack([outcome.probabilities for outcome in outcomes]).astype(np.float32),
        list(dict.fromkeys(note for outcome in outcomes for note in outcome.notes)),
        [outcome.history for outcome in outcomes if outcome.history],
        [outcome.tuned for outcome in outcomes if outcome.tuned],
    )


def _versions(settings: list[Setting]) -> dict[str, str]:
    versions = {name: version(name) for name in ("ser-studio", "numpy", "scipy", "scikit-learn", "torch", "av")}
    for setting in settings:
        versions[setting.classifier] = CLASSIFIERS.distribution(setting.classifier)
        versions |= {part: EXTRACTORS.distribution(part) for part in split_features(setting.features)}
    return versions
