"""What background jobs can do. Each task returns the id of what it stored."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ser_core.compute import Compute
from ser_core.corpus.build import add_clips, build_corpus
from ser_core.corpus.clips import Corpus
from ser_core.corpus.downloads import PUBLIC_CORPORA, download_corpus
from ser_core.corpus.draft import draft_path, draft_source
from ser_core.corpus.layout import Choice
from ser_core.corpus.source import Source
from ser_core.corpus.synthetic import DEMO_NAME, demo_corpus
from ser_core.evaluation.design import Experiment, design
from ser_core.evaluation.diagnostics import investigate
from ser_core.evaluation.experiment import run_experiment
from ser_core.evaluation.papers import design_paper
from ser_core.evaluation.presets import PRESETS
from ser_core.features.featureset import FeatureSet
from ser_core.model.setting import Setting, grid
from ser_core.model.starters import load_starter
from ser_core.model.training import train_model
from ser_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    compute: Compute
    corpora: list[Corpus]
    uploads: list[tuple[str, Path]]


def plan_comparison(
    context: Context,
    settings: list[dict[str, Any]],
    protocol: str = "speaker",
    labels: list[str] | None = None,
    paper: str | None = None,
    seed: int = 0,
) -> Experiment:
    """Under the protocol `test` the last corpus is tested on; under `folds` the upload is the table."""
    corpora, recipes = context.corpora, [Setting(**setting) for setting in settings]
    for recipe in recipes:
        recipe.check(as_owner=not context.workspace.library)
    if paper:
        return design_paper(paper, corpora[0], context.compute, seed)
    if protocol == "test":
        return design(corpora[:-1], recipes, context.compute, test=corpora[-1], labels=labels or ())
    if protocol == "folds":
        name, path = context.uploads[0]
        return design(corpora, recipes, context.compute, folds=path, folds_name=name, labels=labels or ())
    return design(corpora, recipes, context.compute, protocol=protocol, labels=labels or ())


def _compare(context: Context, name: str, **request: Any) -> str:
    experiment = plan_comparison(context, **request)
    if not context.workspace.library:  # the page has said how large the download is
        for setting in experiment.settings:
            setting.feature_set().download(context.compute.progress)
    return context.workspace.save_run(run_experiment(experiment, context.compute), name).id


def _import(
    context: Context, name: str, choice: dict[str, str | None], path: str | None = None, into: str | None = None
) -> str:
    workspace = context.workspace
    if path:
        draft = draft_path(Path(path), Choice(**choice))
    else:
        source = Source(name, max_bytes=workspace.quota)
        source.add_uploads(context.uploads)
        draft = draft_source(source, Choice(**choice))
    corpus = replace(build_corpus(draft, context.compute), name=name)
    if not into:
        return workspace.save_corpus(corpus).id
    with workspace.lock:  # so that an edit made meanwhile is not lost
        old = workspace.open_corpus(workspace.corpora.get(into))
        return workspace.save_corpus(add_clips(old, corpus, context.compute), replacing=into).id


def _download(context: Context, corpus: str) -> str:
    return context.workspace.save_corpus(download_corpus(PUBLIC_CORPORA[corpus], context.compute)).id


def _synthesise(context: Context) -> str:
    context.compute.progress("Synthesising voices", 0, 1)
    return (context.workspace.corpora.find(DEMO_NAME) or context.workspace.save_corpus(demo_corpus(context.compute))).id


def _demo(context: Context) -> str:
    workspace, preset = context.workspace, PRESETS["papers"]
    entry = workspace.corpora.get(_synthesise(context))
    experiment = design([workspace.open_corpus(entry)], grid(preset.features, preset.classifiers), context.compute)
    return workspace.save_run(run_experiment(experiment, context.compute), "Demo: four classifiers").id


def _train(context: Context, name: str, setting: dict[str, Any], score: dict[str, Any] | None = None) -> str:
    return context.workspace.save_model(
        train_model(context.corpora[0], Setting(**setting), context.compute, score=score), name
    ).id


def _investigate(context: Context, run: str, result: int) -> str:
    workspace = context.workspace
    entry = workspace.runs.get(run)
    stored = workspace.open_run(entry)
    stored.results[result] = investigate(stored, stored.results[result], context.compute)
    return workspace.save_run(stored, entry.name, replacing=entry.id).id


def _weights(context: Context, features: str, parameters: dict[str, Any] | None = None) -> str:
    FeatureSet(features, parameters).download(context.compute.progress)
    return ""


def _prepare_class(context: Context) -> str:
    """The encoder and a published EmoDB: all that the lesson plan needs."""
    load_starter("starter").features.download(context.compute.progress)
    corpora = context.workspace.corpora
    entry = corpora.find(PUBLIC_CORPORA["emodb"].name)
    return corpora.update(entry.id if entry else _download(context, "emodb"), published=True).id


TASKS: dict[str, Callable[..., str]] = {
    "import": _import,
    "download": _download,
    "weights": _weights,
    "class": _prepare_class,
    "synthesise": _synthesise,
    "demo": _demo,
    "compare": _compare,
    "train": _train,
    "investigate": _investigate,
}
TRAINING_TASKS = ("demo", "compare", "train", "investigate")
