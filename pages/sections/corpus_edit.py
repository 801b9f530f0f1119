"""Listen to clips, relabel or exclude them in bulk, merge labels and join corpora."""

from typing import Any

import streamlit as st

from pages.widgets import stored
from pages.widgets.display import play_clips
from ser_core.corpus.build import edit_clips, join_corpora
from ser_core.corpus.clips import Clip, Corpus
from ser_core.corpus.labels import EMOTIONS
from ser_core.workspace import Workspace
from ser_core.workspace.shelf import Entry

_MOST_PLAYERS = 6
_NO_LABEL = "(no label)"


def edit_corpus(workspace: Workspace, entry: Entry, corpus: Corpus) -> None:
    chosen = _choose_clips(entry, corpus)
    play_clips(chosen[:_MOST_PLAYERS])
    if entry.borrowed:
        return

    def apply(clips: list[Clip], **changes: Any) -> None:
        with workspace.lock:
            latest = workspace.open_corpus(workspace.corpora.get(entry.id))
            workspace.save_corpus(edit_clips(latest, [clip.id for clip in clips], **changes), replacing=entry.id)
        st.rerun()

    labels = list(dict.fromkeys([*corpus.emotions, *EMOTIONS]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        emotion = st.selectbox("Set emotion", labels, None, accept_new_options=True, placeholder="Leave as it is")
        speaker = st.selectbox(
            "Set speaker", corpus.speakers, None, accept_new_options=True, placeholder="Leave as it is"
        )
        if st.button(f"Apply to {len(chosen):,} clips", type="primary", disabled=not (chosen and (emotion or speaker))):
            apply(chosen, **{field: value for field, value in [("emotion", emotion), ("speaker", speaker)] if value})
        excluded = bool(chosen) and all(clip.excluded for clip in chosen)
        if st.button("Include" if excluded else "Exclude", disabled=not chosen):
            apply(chosen, excluded=not excluded)
    st.caption("Earlier runs keep the corpus as it was. To add clips, import them into this corpus.")
    with st.expander("Merge labels"), st.container(horizontal=True, vertical_alignment="bottom"):
        merged = st.multiselect("These labels", corpus.emotions)
        target = st.selectbox("Become", labels, None, accept_new_options=True)
        if st.button("Merge", disabled=not (merged and target)):
            apply([clip for clip in corpus.clips if clip.emotion in merged], emotion=target)
    others = {other.id: other for other in workspace.corpora.entries() if other.id != entry.id}
    with st.expander("Join with other corpora"), st.container(horizontal=True, vertical_alignment="bottom"):
        ids = st.multiselect("Join with", list(others), format_func=lambda id: stored.title(others[id]))
        if st.button("Make the joined corpus", disabled=not ids):
            with st.spinner("Joining"):
                joined = join_corpora(
                    [corpus, *(stored.corpus(workspace, others[id]) for id in ids)], workspace.compute(jobs=1)
                )
                stored.remember("corpus", workspace.save_corpus(joined).id)
            st.rerun()


def _choose_clips(entry: Entry, corpus: Corpus) -> list[Clip]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = st.text_input("Name or speaker contains").casefold()
        label = st.selectbox("Emotion", [_NO_LABEL, *corpus.emotions], None, placeholder="Any")
        everything = st.checkbox("Choose all shown")
    shown = [
        clip
        for clip in corpus.clips
        if label in (None, clip.emotion or _NO_LABEL) and wanted in f"{clip.id} {clip.speaker or ''}".casefold()
    ]
    columns = {
        title: [getattr(clip, title.lower()) for clip in shown]
        for title in ("Emotion", "Speaker", "Seconds", "Excluded")
    }
    key = f"grid-{entry.revision}-{wanted}-{label}"
    grid = st.dataframe(
        {"Clip": [clip.id for clip in shown], **columns}, on_select="rerun", hide_index=True, key=key, placeholder=""
    )
    st.caption("Tick rows to listen to them and change them. Shift-click ticks a range.")
    return shown if everything else [shown[row] for row in grid["selection"]["rows"]]
