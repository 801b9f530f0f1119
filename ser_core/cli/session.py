"""What the commands that read corpora share."""

import os
from argparse import Namespace
from typing import Any

from ser_core import api
from ser_core.cli.console import ProgressLine, warn
from ser_core.corpus.clips import Corpus
from ser_core.corpus.health import check_health
from ser_core.errors import SerError
from ser_core.workspace import Workspace

_MOST_SKIPPED = 10


class Session:
    def __init__(self, arguments: Namespace) -> None:
        _check_outputs(arguments)
        self.arguments, self.workspace = arguments, Workspace()
        self.compute = self.workspace.compute(
            jobs=arguments.jobs, scheduler=arguments.scheduler, progress=ProgressLine()
        )

    def open(self, source: str, *, quiet: bool = False) -> Corpus:
        """Open a corpus and say how it was read."""
        corpus = api.open_corpus(source, pattern=self.arguments.pattern, workspace=self.workspace, compute=self.compute)
        if not quiet:
            warn(describe(corpus))
            for file, reason in corpus.skipped[:_MOST_SKIPPED]:
                warn(f"skipped {file}: {reason}")
            if len(corpus.skipped) > _MOST_SKIPPED:
                warn(f"skipped {len(corpus.skipped) - _MOST_SKIPPED:,} more, which `ser inspect` lists")
            for warning in [*corpus.warnings, *check_health(corpus)]:
                warn(f"warning: {warning}")
        return corpus

    def only_labels(self, corpus: Corpus) -> Corpus:
        return corpus.only(self.arguments.labels) if self.arguments.labels else corpus

    def training_options(self) -> dict[str, Any]:
        given = vars(self.arguments)
        options = {
            name: given[name]
            for name in ("augment", "tune", "select", "speaker_norm", "seed", "labels")
            if name in given
        }
        return options | {"parameters": dict(given["set"]), "compute": self.compute}


def describe(corpus: Corpus) -> str:
    counts = (
        f"{len(corpus.clips):,} clips, {len(corpus.emotions)} emotions, {len(corpus.speakers) or 'unknown'} speakers"
    )
    return f"{corpus.name}: {counts}. {corpus.reading}"


def _check_outputs(arguments: Namespace) -> None:
    """Before the long work: each output can be written, and would not overwrite an input."""
    given = vars(arguments)
    inputs = [*given.get("corpora", []), *given.get("audio", []), *map(given.get, ("corpus", "model", "test", "folds"))]
    for path in filter(None, map(given.get, ("output", "export", "report", "predictions", "latex"))):
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if path.exists() and not path.is_file():
            raise SerError(f"cannot write {path}: it is a folder or a device")
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise SerError(f"cannot write {path}: {folder} is not a writable folder")
        if path.exists() and any(os.path.exists(each) and path.samefile(each) for each in filter(None, inputs)):
            raise SerError(f"{path} is also an input, and would be overwritten: choose another output")
