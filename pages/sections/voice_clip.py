"""Record one clip, and hear what one model or several make of it."""

import streamlit as st

from pages.sections.voice_adapt import save_personal
from pages.widgets.capture import record
from pages.widgets.display import chart, guard, plain, play
from pages.widgets.models import Chosen, is_ready, model_names, open_model, show_prediction
from ser_core.audio.decode import Recording
from ser_core.corpus.labels import EMOTIONS
from ser_core.figures.sound import waveform
from ser_core.model.adaptation import adapt_model
from ser_core.model.timeline import judge
from ser_core.workspace import Workspace


def classify_clip(workspace: Workspace, chosen: Chosen, labels: list[str]) -> None:
    recording = record(workspace)
    if not recording:
        return
    left, right = st.columns([1, 2], vertical_alignment="center")
    with left:
        play(recording.samples)
    with right:
        chart(waveform(recording.samples, height=120), "waveform")
    answers = st.container()
    names = {
        id: name
        for id, name in model_names(workspace).items()
        if id != (chosen.entry.id if chosen.entry else chosen.name)
    }
    left, right = st.columns(2)
    others = [
        open_model(workspace, id)
        for id in left.multiselect("Compare with", list(names), format_func=names.__getitem__, max_selections=3)
    ]
    for index, (column, each) in enumerate(
        zip(answers.columns(1 + len(others), border=True), [chosen, *others], strict=True)
    ):
        with column, guard():
            st.markdown(f"**{plain(each.name)}**")
            if each is chosen or is_ready(workspace, each):
                show_prediction(
                    judge(each.model, recording, [label for label in labels if label in each.model.labels])[0],
                    str(index),
                )
    with right:
        _correct(workspace, chosen, recording)


def _correct(workspace: Workspace, chosen: Chosen, recording: Recording) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        meant = st.selectbox(
            "That was wrong, it was…",
            list(dict.fromkeys([*chosen.model.labels, *EMOTIONS])),
            None,
            accept_new_options=True,
        )
        if st.button(
            "Add this take",
            disabled=not meant,
            help="Saves its features in a personal model. The original stays as it is.",
        ):
            save_personal(
                workspace, chosen, adapt_model(chosen.model, [("this clip", str(meant), recording.samples)]).model
            )
