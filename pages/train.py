"""Train and compare: opens on the four classifiers and one button, with the rest folded away."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st

from pages.sections.train_options import more_options
from pages.widgets import jobs, stored
from pages.widgets.display import guard, plain, warnings
from pages.widgets.layout import nothing_yet, page
from ser_core.compute.pools import usable_cores
from ser_core.evaluation.experiment import estimate_seconds
from ser_core.evaluation.papers import PAPERS, design_paper
from ser_core.evaluation.presets import PRESETS
from ser_core.plugin.registry import CLASSIFIERS
from ser_core.workspace.tasks import Context, plan_comparison

with page(
    "Train and compare", "Every classifier is tested on the same clips, of speakers that it has never heard."
) as workspace:
    entry = stored.choose(workspace.corpora, "Corpus")
    if not entry:
        nothing_yet("Training needs a corpus. Import one, or take the demo from the home page.", "Corpora", "Home")
    corpus, compute = stored.corpus(workspace, entry), workspace.compute(jobs=1)
    key = st.segmented_control(
        "Preset", list(PRESETS), format_func=lambda key: PRESETS[key].title, default="papers", required=True
    )
    preset, available = PRESETS[key], CLASSIFIERS.working()
    st.caption(preset.about)
    chosen = [name for name in preset.classifiers if name in available]
    classifiers = st.pills(
        "Classifiers",
        available,
        selection_mode="multi",
        default=chosen,
        format_func=lambda name: plain(name.upper()),
        key=f"classifiers-{key}",
    )

    with guard():
        with st.expander("More options"):
            options = more_options(workspace, entry, corpus, preset, classifiers)
        request: dict[str, Any] = {
            "settings": [asdict(each) for each in options.settings],
            "protocol": options.protocol,
            "labels": options.labels,
        }
        with tempfile.TemporaryDirectory() as folder:
            for _, upload in options.uploads:
                Path(folder, "folds").write_bytes(upload.getvalue())
            context = Context(
                workspace, compute, options.corpora, [(name, Path(folder, "folds")) for name, _ in options.uploads]
            )
            experiment = plan_comparison(context, **request)
        downloads = {str(each) for setting in options.settings for each in setting.feature_set().missing_downloads()}
        seconds = estimate_seconds(experiment, usable_cores())
        about = f"{seconds / 60:.0f} minutes" if seconds > 100 else f"{5 * round(seconds / 5):.0f} seconds"
        features = ", ".join(dict.fromkeys(setting.features for setting in options.settings))
        st.write(
            plain(
                f"{len(experiment.corpus.usable):,} clips, {features}, {experiment.plan.description}. About "
                f"{about}; less where features are cached."
            )
        )
        warnings(
            [
                *["The same voices may be in training and test, so the scores will be optimistic."]
                * (not experiment.plan.new_voices),
                *experiment.plan.warnings,
            ]
        )
        if downloads:
            ask = (
                "Ask the teacher to fetch it"
                if workspace.library
                else "It is fetched once, when you start. With no network"
            )
            st.info(
                plain(f"This needs {', '.join(downloads)}. {ask}, use the Fast preset."), icon=":material/download:"
            )
        if st.button(
            "Download, then train and compare" if downloads else "Train and compare",
            type="primary",
            icon=":material/play_arrow:",
            disabled=bool(downloads and workspace.library),
        ):
            name = f"{experiment.corpus.name}: {features}"
            jobs.start(
                workspace, "compare", name, corpora=options.corpora, uploads=options.uploads, name=name, **request
            )

    with st.expander("Reproduce a paper"):
        for key, paper in PAPERS.items():
            st.caption(paper.citation)
            if st.button(f"Reproduce {key.title()} on this corpus"):
                design_paper(key, corpus, compute)
                name = f"{entry.name}: {key.title()}"
                jobs.start(workspace, "compare", name, corpora=[corpus], name=name, settings=[], paper=key)
