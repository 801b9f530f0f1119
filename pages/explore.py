"""Explore: see and hear clips, and the shape of a corpus."""

import numpy as np
import streamlit as st

from pages.widgets import stored
from pages.widgets.clips import choose_speech, material, prepare_material
from pages.widgets.display import chart, guard, play, play_clips
from pages.widgets.layout import nothing_yet, page, tabs
from ser_core.figures.corpus import map_chart, spread_chart
from ser_core.figures.sound import VIEWS, view_charts, waveform

with page("Explore", "What the classifiers are given, for one clip or for a corpus.") as workspace:
    entry = stored.choose(workspace.corpora, "Corpus")
    name, tab = tabs(["Clips", "Map", "Spread of a feature"], "explore-tab")
    with tab:
        if name == "Clips":
            with st.container(horizontal=True, vertical_alignment="center"):
                view = st.segmented_control(
                    "View", VIEWS, default=VIEWS[0], required=True, label_visibility="collapsed"
                )
                two = st.toggle("Two side by side", bool(entry))
            for index, column in enumerate(st.columns(1 + two)):
                with column, guard():
                    speech = choose_speech(stored.corpus(workspace, entry) if entry else None, f"side-{index}", -index)
                    if speech is not None:
                        play(speech)
                        chart(waveform(speech), f"waveform-{index}")
                        for title, figure in view_charts(speech, view).items():
                            st.markdown(f"**{title}**")
                            chart(figure, f"{title}-{index}")
            if entry:
                prepare_material(workspace, entry)
        elif not entry:
            nothing_yet("This needs a corpus. Import one, or take the demo from the home page.", "Corpora", "Home")
        else:
            sample = material(workspace, entry)
            with st.spinner("Measuring a sample of the corpus"):
                clips, vectors = sample.corpus.usable, sample.table.vectors
            if name == "Map":
                trait = st.segmented_control("Colour by", ["emotion", "speaker"], default="emotion", required=True)
                groups = [getattr(clip, trait) or "unknown" for clip in clips]
                clicked = chart(
                    map_chart(sample.map, groups, [clip.id for clip in clips]), f"map-{entry.revision}", clickable=True
                )
                play_clips([clips[int(np.ravel(point["customdata"])[0])] for point in clicked[:1]], autoplay=True)
                st.caption(f"{len(clips)} clips of this corpus, by their MFCC and prosody. Click one to hear it.")
            else:
                feature = st.selectbox("Feature", sample.names, sample.names.index("prosody.pitch_mean"))
                chart(
                    spread_chart(vectors[:, sample.names.index(feature)], sample.emotions, feature),
                    "spread",
                )
                st.caption(f"Over {len(clips)} clips of this corpus. Pitch is in semitones above 27.5 Hz.")
