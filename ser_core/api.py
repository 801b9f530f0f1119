"""The Python interface. Each function takes a `workspace` (by default the user's) and a `compute`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ser_core.compute import Compute, Progress
from ser_core.corpus.build import build_corpus, join_corpora
from ser_core.corpus.clips import Corpus
from ser_core.corpus.draft import draft_path
from ser_core.corpus.layout import Choice
from ser_core.errors import SerError
from ser_core.evaluation.design import design
from ser_core.evaluation.experiment import run_experiment
from ser_core.evaluation.run import Run
from ser_core.features.table import extract_table
from ser_core.model.adaptation import Adaptation, adapt_model
from ser_core.model.batch import Answer, answer_paths
from ser_core.model.file import load_model
from ser_core.model.model import Model
from ser_core.model.setting import feature_set, grid
from ser_core.model.starters import STARTERS, load_starter
from ser_core.model.training import check_training, train_model
from ser_core.plugin.parameters import Value
from ser_core.workspace import Workspace

CorpusLike = Corpus | str | Path
ModelLike = Model | str | Path


def open_corpus(
    source: CorpusLike,
    *,
    pattern: str | None = None,
    workspace: Workspace | None = None,
    compute: Compute | None = None,
) -> Corpus:
    """A folder, an archive or a label table, read in place; or else a stored corpus by name."""
    if isinstance(source, Corpus):
        return source
    if Path(source).exists():
        corpus = build_corpus(draft_path(Path(source), Choice(pattern=pattern)), _compute(workspace, compute))
        return replace(corpus, source=str(source), pattern=pattern)
    workspace = workspace or Workspace()
    if entry := workspace.corpora.find(str(source)):
        return workspace.open_corpus(entry)
    raise SerError(
        "; ".join([f"{source}: no such folder, archive, table or stored corpus", *workspace.corpora.problems()])
    )


def open_model(source: ModelLike, *, workspace: Workspace | None = None) -> Model:
    """A model file; or else a stored or starter model by name."""
    if isinstance(source, Model):
        return source
    if Path(source).is_file():
        return load_model(source)
    workspace = workspace or Workspace()
    if entry := workspace.models.find(str(source)):
        return workspace.open_model(entry)
    if source in STARTERS:
        return load_starter(str(source))
    raise SerError("; ".join([f"{source}: no such model file, stored model or starter", *workspace.models.problems()]))


def extract(
    corpus: CorpusLike,
    features: str,
    *,
    parameters: Mapping[str, Value] | None = None,
    workspace: Workspace | None = None,
    compute: Compute | None = None,
) -> tuple[list[str], np.ndarray]:
    """Feature names, and a row for each of `corpus.clips`."""
    compute, chosen = _compute(workspace, compute), feature_set(features, parameters)
    clips = open_corpus(corpus, workspace=workspace, compute=compute).clips
    chosen.download(compute.progress)
    return chosen.names(), extract_table(clips, chosen, compute).vectors


def evaluate(
    corpora: CorpusLike | Sequence[CorpusLike],
    features: str | Sequence[str] = "mfcc+ms",
    classifiers: str | Sequence[str] = "svm",
    *,
    protocol: str = "speaker",
    folds: str | Path | None = None,
    test: CorpusLike | None = None,
    labels: Sequence[str] = (),
    parameters: Mapping[str, Value] | None = None,
    workspace: Workspace | None = None,
    compute: Compute | None = None,
    **options: Any,
) -> Run:
    """Every classifier on every feature set. `options` are augment, tune, select, speaker_norm and seed."""
    compute = _compute(workspace, compute)
    settings = grid(_listed(features), _listed(classifiers), parameters, **options)
    experiment = design(
        [open_corpus(each, workspace=workspace, compute=compute) for each in _listed(corpora)],
        settings,
        compute,
        protocol=protocol,
        folds=None if folds is None else Path(folds),
        test=None if test is None else open_corpus(test, workspace=workspace, compute=compute),
        labels=labels,
    )
    for setting in settings:
        setting.feature_set().download(compute.progress)
    return run_experiment(experiment, compute)


def train(
    corpora: CorpusLike | Sequence[CorpusLike],
    features: str = "mfcc+ms",
    classifier: str = "svm",
    *,
    labels: Sequence[str] = (),
    parameters: Mapping[str, Value] | None = None,
    score: bool = False,
    workspace: Workspace | None = None,
    compute: Compute | None = None,
    **options: Any,
) -> Model:
    """A model trained on every clip. `score` first evaluates the setting, for the model's card."""
    compute, [setting] = _compute(workspace, compute), grid([features], [classifier], parameters, **options)
    corpus = join_corpora(
        [open_corpus(each, workspace=workspace, compute=compute) for each in _listed(corpora)], compute
    )
    corpus = corpus.only(labels) if labels else corpus
    check_training(corpus, setting)
    setting.feature_set().download(compute.progress)
    run = run_experiment(design([corpus], [setting], compute), compute) if score else None
    return train_model(corpus, setting, compute, score=run.card_score(run.results[0]) if run else None)


def predict(
    model: ModelLike,
    audio: str | Path | Sequence[str | Path],
    *,
    labels: Sequence[str] = (),
    timeline: bool = False,
    workspace: Workspace | None = None,
    compute: Compute | None = None,
) -> list[Answer]:
    """An answer for each file, and for each file inside a folder."""
    compute = _compute(workspace, compute)
    return answer_paths(_ready(model, workspace, compute.progress), _listed(audio), compute, labels, segments=timeline)


def adapt(
    model: ModelLike, takes: CorpusLike, *, workspace: Workspace | None = None, compute: Compute | None = None
) -> Adaptation:
    """A personal model from a few labelled takes of one voice. The original stays as it was."""
    compute = _compute(workspace, compute)
    clips = open_corpus(takes, workspace=workspace, compute=compute).usable
    return adapt_model(
        _ready(model, workspace, compute.progress), [(clip.file, clip.emotion or "", clip.samples()) for clip in clips]
    )


def _ready(source: ModelLike, workspace: Workspace | None, progress: Progress) -> Model:
    """Naming a starter asks for its encoder. No other model can start a download."""
    model = open_model(source, workspace=workspace)
    if source in STARTERS and model is load_starter(str(source)):
        model.features.download(progress)
    return model


def _compute(workspace: Workspace | None, compute: Compute | None) -> Compute:
    return compute or (workspace or Workspace()).compute()


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Path | Corpus) else list(given)
