"""Train and test settings on the same splits."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ser_core.compute import Compute, content_key
from ser_core.corpus.build import distinct_names, join_corpora
from ser_core.corpus.clips import Corpus
from ser_core.errors import SerError
from ser_core.evaluation.run import Result, Run
from ser_core.evaluation.splits import PROTOCOLS, Plan, Split, cross_corpus, given_folds
from ser_core.features.featureset import split_features
from ser_core.features.table import FeatureTable, extract_table
from ser_core.model.examples import Examples, examples_of
from ser_core.model.pipeline import fit_pipeline
from ser_core.model.setting import Setting
from ser_core.plugin.registry import CLASSIFIERS, EXTRACTORS

T = TypeVar("T")
_MAX_TRAVELLING_BYTES = 150 * 2**20  # past this, a copy per worker costs more than it gains


@dataclass(frozen=True)
class Experiment:
    """A comparison that has been checked, and is ready to run."""

    corpus: Corpus
    settings: list[Setting]
    protocol: str
    plan: Plan
    command: list[str]
    paper: str | None = None


class _Outcome(NamedTuple):
    probabilities: np.ndarray
    notes: list[str]
    history: dict[str, list[float]]
    tuned: dict[str, Any]


def design(
    corpora: Sequence[Corpus],
    settings: list[Setting],
    compute: Compute,
    *,
    protocol: str = "speaker",
    folds: Path | None = None,
    folds_name: str | None = None,
    test: Corpus | None = None,
    labels: Sequence[str] = (),
) -> Experiment:
    """Plan the splits. Whatever cannot work is explained here, before any long work."""
    for setting in settings:
        setting.check()
    if protocol not in PROTOCOLS:
        raise SerError(f"there is no protocol {protocol!r}; there are {', '.join(PROTOCOLS)}")
    if test is not None:
        trained = {emotion for corpus in corpora for emotion in corpus.emotions}
        shared = sorted(trained & set(test.emotions))
        if len(shared) < 2:
            raise SerError(
                f"{test.name} ({', '.join(test.emotions)}) shares fewer than two emotions "
                f"with the training corpora ({', '.join(sorted(trained))})"
            )
        corpus = join_corpora([*corpora, test], compute, keep_repeats=True).only(shared)
    else:
        corpus = join_corpora(corpora, compute)
    corpus = corpus.only(labels) if labels else replace(corpus, clips=corpus.usable)
    corpus.check_trainable()
    if any(setting.speaker_norm for setting in settings) and not all(clip.speaker for clip in corpus.usable):
        raise SerError("speaker normalisation needs every clip's speaker")
    if test is not None:
        protocol, plan = (
            "test",
            cross_corpus(corpus.usable, distinct_names([each.name for each in [*corpora, test]])[-1]),
        )
        how = ["--test", test.name]
    elif folds is not None:
        protocol, plan, how = "folds", given_folds(corpus, folds, folds_name), ["--folds", folds_name or str(folds)]
    else:
        plan, how = PROTOCOLS[protocol](corpus.usable, settings[0].seed), ["--protocol", protocol]
    command = [
        "evaluate",
        *(each.name for each in corpora),
        *how,
        *_arguments(settings),
        *(["--labels", ",".join(labels)] * bool(labels)),
    ]
    return Experiment(corpus, settings, protocol, plan, command)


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


def estimate_seconds(experiment: Experiment, cores: int) -> float:
    """A rough time from an empty cache, by the costs that the plugins declare."""
    copies = 1 + experiment.settings[0].augment
    speech = sum(clip.speech_seconds for clip in experiment.corpus.usable) * copies
    parts = {part for setting in experiment.settings for part in split_features(setting.features)}
    extraction = speech * (0.002 * min(copies, 2) + sum(EXTRACTORS.load(part).cost for part in parts))
    thousands = sum(len(split.train) for split in experiment.plan.splits) * copies / 1000
    training = sum(
        CLASSIFIERS.load(setting.classifier).cost * (20 if setting.tune else 1) for setting in experiment.settings
    )
    return 6 + (extraction + training * thousands) / cores


def _result(setting: Setting, outcomes: list[_Outcome]) -> Result:
    return Result(
        setting,
        np.vstack([outcome.probabilities for outcome in outcomes]).astype(np.float32),
        list(dict.fromkeys(note for outcome in outcomes for note in outcome.notes)),
        [outcome.history for outcome in outcomes if outcome.history],
        [outcome.tuned for outcome in outcomes if outcome.tuned],
    )


def _arguments(settings: list[Setting]) -> list[str]:
    first = settings[0]
    values = {
        f"{plugin}.{name}={value}"
        for each in settings
        for plugin, own in each.parameters.items()
        for name, value in own.items()
    }
    return [
        *["--features", ",".join(dict.fromkeys(each.features for each in settings))],
        *["--classifiers", ",".join(dict.fromkeys(each.classifier for each in settings))],
        *(word for value in sorted(values) for word in ("--set", value)),
        *["--augment", str(first.augment)] * bool(first.augment),
        *["--select", str(first.select)] * bool(first.select),
        *["--tune"] * first.tune,
        *["--speaker-norm"] * first.speaker_norm,
        *["--seed", str(first.seed)],
    ]


def _versions(settings: list[Setting]) -> dict[str, str]:
    versions = {name: version(name) for name in ("ser-studio", "numpy", "scipy", "scikit-learn", "torch", "av")}
    for setting in settings:
        versions[setting.classifier] = CLASSIFIERS.distribution(setting.classifier)
        versions |= {part: EXTRACTORS.distribution(part) for part in split_features(setting.features)}
    return versions
