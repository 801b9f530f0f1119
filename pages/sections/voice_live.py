"""Emotions while the user speaks."""

import streamlit as st

from pages.widgets.capture import simple_recorder, stream
from pages.widgets.display import chart, guard, plain
from pages.widgets.models import Chosen, show_prediction
from ser_core.figures.sound import live_chart
from ser_core.model.model import Model
from ser_core.model.stream import Live
from ser_core.model.timeline import judge
from ser_core.workspace import Workspace

_UPDATE_SECONDS = 0.2


def listen_live(workspace: Workspace, chosen: Chosen, labels: list[str]) -> None:
    live: Live = st.session_state.setdefault("live-listener", Live())
    with st.container():
        listening = stream(workspace, live.microphone, "live", "Listen")
    if listening:
        _update(live, chosen.model, labels)
    else:
        live.microphone.clear()
    with st.expander("No connection?"):
        st.write("Live listening needs a network connection, even on one machine. This recorder does not.")
        if recording := simple_recorder("Record a sentence", "fallback"):
            show_prediction(judge(chosen.model, recording, labels)[0], "fallback")


@st.fragment(run_every=_UPDATE_SECONDS)
def _update(live: Live, model: Model, labels: list[str]) -> None:
    with guard():
        moment = live.update(model, labels)
        left, right = st.columns([1, 3])
        left.metric("Now", plain(moment.prediction.emotion) if moment.prediction else "no speech")
        left.progress(live.microphone.level(), f"Level, after {moment.time:.1f} s")
        with right:
            chart(live_chart(live.history, labels or model.labels), "live-chart")
