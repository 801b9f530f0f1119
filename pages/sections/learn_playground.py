"""Bend a clip, hear it, and watch the prediction move."""

import streamlit as st

from pages.widgets import stored
from pages.widgets.clips import choose_speech
from pages.widgets.display import play
from pages.widgets.models import choose_model, is_ready, show_prediction
from ser_core.audio.decode import Recording
from ser_core.audio.effects import bend
from ser_core.workspace import Workspace


def playground(workspace: Workspace) -> None:
    left, right = st.columns(2)
    with left:
        entry = stored.choose(workspace.corpora, "Corpus")
    with right:
        chosen = choose_model(workspace)
    speech = choose_speech(stored.corpus(workspace, entry) if entry else None, "playground")
    if not is_ready(workspace, chosen) or speech is None:
        return
    first, second, third, fourth = st.columns(4, gap="large")
    changed = bend(
        speech,
        semitones=first.slider("Pitch, semitones", -8, 8, 0),
        speed=second.slider("Speed", 0.5, 2.0, 1.0, 0.1),
        snr_db=third.select_slider(
            "Noise below the voice",
            [None, 30, 20, 10, 5, 0],
            format_func=lambda db: "none" if db is None else f"{db} dB",
        ),
        rt60=fourth.slider("Room echo, seconds", 0.0, 1.5, 0.0, 0.1),
    )
    for column, (title, samples) in zip(
        st.columns(2, border=True), [("Original", speech), ("Changed", changed)], strict=True
    ):
        with column:
            st.markdown(f"**{title}**")
            play(samples)
            show_prediction(chosen.model.predict(Recording(samples)), title)
