"""Microphone: a clip, live speech, long recordings, and adapting to a voice."""

import streamlit as st

from pages.sections.voice_adapt import adapt_voice
from pages.sections.voice_clip import classify_clip
from pages.sections.voice_files import classify_files
from pages.sections.voice_live import listen_live
from pages.widgets.layout import page, tabs
from pages.widgets.models import choose_model, is_ready
from ser_core.model.model import DISCLAIMER

_SECTIONS = {
    "Record": classify_clip,
    "Live": listen_live,
    "Files and timelines": classify_files,
    "Adapt to my voice": adapt_voice,
}

with page("Microphone", f"{DISCLAIMER} Nothing heard is stored unless you save it.") as workspace:
    left, right = st.columns(2)
    with left:
        chosen = choose_model(workspace)
    labels = right.multiselect("Choose among", chosen.model.labels, placeholder="All its emotions")
    with st.container():
        ready = is_ready(workspace, chosen)
    if ready:
        name, tab = tabs(list(_SECTIONS), "microphone-tab")
        with tab:
            _SECTIONS[name](workspace, chosen, labels)
