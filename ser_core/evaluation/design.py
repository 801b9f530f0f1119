"""Check a comparison and plan its splits, before any long work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ser_core.compute import Compute
from ser_core.corpus.build import distinct_names, join_corpora
from ser_core.corpus.clips import Corpus
from ser_core.errors import SerError
from ser_core.evaluation.splits import PROTOCOLS, Plan, cross_corpus, given_folds
from ser_core.features.featureset import split_features
from ser_core.model.setting import Setting
from ser_core.plugin.registry import CLASSIFIERS, EXTRACTORS


@dataclass(frozen=True)
class Experiment:
    """A comparison that has been checked, and is ready to run."""

    corpus: Corpus
    settings: list[Setting]
    protocol: str
    plan: Plan
    command: list[str]
    paper: str | None = None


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
        tested = distinct_names([each.name for each in [*corpora, test]])[-1]
        protocol, plan, how = "test", cross_corpus(corpus.usable, tested), []
    elif folds is not None:
        protocol, plan, how = "folds", given_folds(corpus, folds, folds_name), ["--folds", folds_name or str(folds)]
    else:
        plan, how = PROTOCOLS[protocol](corpus.usable, settings[0].seed), ["--protocol", protocol]
    command = ["evaluate", *corpus_arguments(corpora, labels, test), *how, *_setting_arguments(settings)]
    return Experiment(corpus, settings, protocol, plan, command)


def corpus_arguments(corpora: Sequence[Corpus], labels: Sequence[str], test: Corpus | None = None) -> list[str]:
    """The words of a command that opens these corpora again."""
    words = [corpus.source or corpus.name for corpus in corpora]
    if test is not None:
        words += ["--test", test.source or test.name]
    if pattern := next((corpus.pattern for corpus in [*corpora, test] if corpus and corpus.pattern), None):
        words += ["--pattern", pattern]
    return [*words, "--labels", ",".join(labels)] if labels else words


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


def _setting_arguments(settings: list[Setting]) -> list[str]:
    first = settings[0]
    values = {
        f"{plugin}.{name}={value}"
        for each in settings
        for plugin, own in each.parameters.items()
        for name, value in own.items()
    }
    words = ["--features", ",".join(dict.fromkeys(each.features for each in settings))]
    words += ["--classifiers", ",".join(dict.fromkeys(each.classifier for each in settings))]
    words += [word for value in sorted(values) for word in ("--set", value)]
    for option, count in {"--augment": first.augment, "--select": first.select}.items():
        if count:
            words += [option, str(count)]
    words += [flag for flag, on in {"--tune": first.tune, "--speaker-norm": first.speaker_norm}.items() if on]
    return [*words, "--seed", str(first.seed)]
