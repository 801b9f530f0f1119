"""Say what a comparison will do and how long it will take, and start it."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st

from pages.sections.train_options import Options
from pages.widgets import jobs
from pages.widgets.display import plain, warnings
from ser_core.compute.pools import usable_cores
from ser_core.evaluation.design import Experiment, estimate_seconds
from ser_core.workspace import Workspace
from ser_core.workspace.tasks import Context, plan_comparison

_OPTIMISTIC = "The same voices may be in training and test, so the scores will be optimistic."


def offer_start(workspace: Workspace, options: Options) -> None:
    settings = [asdict(setting) for setting in options.settings]
    request: dict[str, Any] = {"settings": settings, "protocol": options.protocol, "labels": options.labels}
    experiment = _planned(workspace, options, request)
    plan, features = experiment.plan, ", ".join(dict.fromkeys(setting.features for setting in options.settings))
    seconds = estimate_seconds(experiment, usable_cores())
    wait = f"{seconds / 60:.0f} minutes" if seconds > 100 else f"{5 * round(seconds / 5)} seconds"
    work = f"{len(experiment.corpus.usable):,} clips, {features}, {plan.description}"
    st.write(plain(f"{work}. About {wait}; less where features are cached."))
    warnings(plan.warnings if plan.new_voices else [_OPTIMISTIC, *plan.warnings])

    missing = (setting.feature_set().missing_downloads() for setting in options.settings)
    if downloads := ", ".join({str(each) for own in missing for each in own}):
        how = "Only the teacher can fetch it" if workspace.library else "It is fetched once, when you start"
        st.info(plain(f"This needs {downloads}. {how}. With no network, use the Fast preset."))
    label = "Download, then train and compare" if downloads else "Train and compare"
    if st.button(label, type="primary", icon=":material/play_arrow:", disabled=bool(downloads and workspace.library)):
        name = f"{experiment.corpus.name}: {features}"
        jobs.start(workspace, "compare", name, corpora=options.corpora, uploads=options.uploads, name=name, **request)


def _planned(workspace: Workspace, options: Options, request: dict[str, Any]) -> Experiment:
    """As the job will plan it, so that whatever cannot work is said now."""
    with tempfile.TemporaryDirectory() as folder:
        folds = Path(folder, "folds")
        for _, upload in options.uploads:
            folds.write_bytes(upload.getvalue())
        uploads = [(name, folds) for name, _ in options.uploads]
        return plan_comparison(Context(workspace, workspace.compute(jobs=1), options.corpora, uploads), **request)
