"""What a corpus holds, and what is wrong with it."""

from collections import Counter
from dataclasses import asdict

import numpy as np
import streamlit as st

from pages.widgets import jobs, stored
from pages.widgets.display import chart, charts, plain, play_clips, table, warnings
from ser_core.corpus.clips import Corpus
from ser_core.corpus.health import check_health
from ser_core.evaluation.diagnostics import likely_mislabelled
from ser_core.evaluation.presets import PRESETS
from ser_core.figures.corpus import speaker_chart, spread_chart
from ser_core.figures.style import bars
from ser_core.figures.table import Table
from ser_core.model.setting import grid
from ser_core.workspace import Workspace
from ser_core.workspace.shelf import Entry


def show_health(workspace: Workspace, entry: Entry, corpus: Corpus) -> None:
    findings = [*corpus.warnings, *stored.kept(workspace, entry, "health", lambda: check_health(corpus))]
    if corpus.synthetic:
        warnings(["These voices are synthetic: scores on them say nothing about real speech."])
    warnings(findings)
    if not findings:
        st.success("No confounds, clipping, narrow bandwidth or twins were found.", icon=":material/check:")
    if corpus.skipped:
        with st.expander(f"Skipped files: {len(corpus.skipped):,}"):
            table(Table("", ["File", "Reason"], [list(each) for each in corpus.skipped]), titled=False)
    if corpus.usable:
        emotions = [clip.emotion or "" for clip in corpus.usable]
        counts = bars(dict(sorted(Counter(emotions).items())), form=",.0f", by_emotion=True)
        durations = spread_chart(np.array([clip.speech_seconds for clip in corpus.usable]), emotions, "Seconds")
        charts({"Clips per emotion": counts, "Length of the speech": durations}, "health")
        st.markdown("**Clips per speaker**")
        chart(speaker_chart(corpus), "speakers")


def show_suspects(workspace: Workspace, entry: Entry, corpus: Corpus) -> None:
    runs = [run for run in workspace.runs.entries() if run.summary["fingerprint"] == corpus.fingerprint]
    if not runs:
        st.write(
            "A model that has never heard a clip, and firmly disagrees with its label, is a reason to listen again."
        )
        if st.button("Find them", type="primary"):
            settings = [asdict(setting) for setting in grid(PRESETS["fast"].features, PRESETS["fast"].classifiers)]
            jobs.start(
                workspace,
                "compare",
                "Label check",
                follow=False,
                corpora=[corpus],
                name=f"{entry.name}: label check",
                settings=settings,
            )
        return
    best = max(runs, key=lambda run: run.summary["uar"])
    suspects = stored.kept(workspace, best, "suspects", lambda: likely_mislabelled(stored.run(workspace, best), 12))
    st.write(
        plain(
            f"The firmest disagreements in the run {best.name}. The model is often the one "
            "that is wrong: trust your ears."
        )
    )
    play_clips(
        [clip for clip, _, _ in suspects],
        [f"labelled {clip.emotion}, heard as {heard} ({belief:.0%})" for clip, heard, belief in suspects],
    )
