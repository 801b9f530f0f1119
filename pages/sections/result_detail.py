"""One setting of a run: its confusion matrix, or why it goes wrong."""

from dataclasses import asdict

import streamlit as st

from pages.widgets import jobs
from pages.widgets.display import chart, charts, plain, play_clips, warnings
from ser_core.evaluation.run import Result, Run
from ser_core.figures import results
from ser_core.workspace import Workspace
from ser_core.workspace.shelf import Entry

_MOST_PLAYERS = 9


def show_detail(workspace: Workspace, entry: Entry, run: Run, *, matrix: bool) -> None:
    titled = {result.setting.title: result for result in run.ranked()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        result = titled[st.selectbox("Setting", list(titled), key=f"setting-{entry.id}", persist_state="session")]
        if st.button(
            "Make this a model",
            type="primary",
            disabled=result.setting.speaker_norm,
            help="Trains it on the whole corpus, for the microphone.",
        ):
            name = f"{result.setting.title}, {run.corpus.name}"
            jobs.start(
                workspace,
                "train",
                f"Train {name}",
                corpora=[run.corpus],
                name=name,
                setting=asdict(result.setting),
                score=run.card_score(result),
            )
    warnings(run.remarks(result))
    if matrix:
        _matrix(run, result, f"{entry.id}-{result.setting.title}")
    else:
        _diagnosis(workspace, entry, run, result)


def _matrix(run: Run, result: Result, key: str) -> None:
    shown = st.segmented_control(
        "Cells", ["Counts", "Percentages"], default="Counts", required=True, label_visibility="collapsed"
    )
    counts = run.confusion(result)
    clicked = chart(
        results.confusion_chart(counts, run.labels, percentages=shown == "Percentages"), f"matrix-{key}", clickable=True
    )
    st.markdown("**Listen to a cell**: click it, or choose here.")
    cell = [int(clicked[0][axis]) for axis in "yx"] if clicked else [None, None]
    left, right = st.columns(2)
    true = left.selectbox("True emotion", run.labels, cell[0])
    heard = right.selectbox("Predicted as", run.labels, cell[1])
    if true and heard:
        clips = run.clips_in_cell(result, true, heard)
        which = " These are the firmest." if len(clips) > _MOST_PLAYERS else ""
        st.caption(plain(f"{len(clips)} clips of {true} were taken for {heard}.{which}"))
        play_clips(clips[:_MOST_PLAYERS])


def _diagnosis(workspace: Workspace, entry: Entry, run: Run, result: Result) -> None:
    charts(results.diagnosis_charts(run, result), "diagnosis")
    if result.tuned:
        st.caption(
            plain(
                "Tuning chose, split by split: "
                + "; ".join(", ".join(f"{k} = {v}" for k, v in each.items()) for each in result.tuned)
            )
        )
    if not result.insight and not entry.borrowed:
        st.write(
            "More experiments give a learning curve, the features that matter, and the scores for "
            "these voices and for a new voice."
        )
        if st.button("Investigate"):
            index = next(index for index, each in enumerate(run.results) if each is result)
            jobs.start(workspace, "investigate", f"Investigate {result.setting.title}", run=entry.id, result=index)
