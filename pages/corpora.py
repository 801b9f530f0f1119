"""Corpora: import, check, edit and record."""

import streamlit as st

from pages.sections.corpus_edit import edit_corpus
from pages.sections.corpus_health import show_health, show_suspects
from pages.sections.corpus_import import import_corpus
from pages.sections.corpus_record import record_corpus
from pages.widgets import stored
from pages.widgets.display import download, plain
from pages.widgets.layout import nothing_yet, page, tabs
from pages.widgets.sitemap import PAGES
from ser_core.corpus.export import export_bytes

with page("Corpora", "Labelled recordings to train and test on.") as workspace:
    if not workspace.corpora.entries():
        st.session_state.setdefault("corpora-tab", "Import")
    name, tab = tabs(["Your corpora", "Import", "Record"], "corpora-tab")
    with tab:
        if name == "Import":
            import_corpus(workspace)
        elif name == "Record":
            record_corpus(workspace)
        else:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                if entry := stored.choose(workspace.corpora, "Corpus"):
                    stored.manage(workspace, workspace.corpora, entry)
                    corpus = stored.corpus(workspace, entry)
                    download("Export", lambda: export_bytes(corpus), stored.file_name(entry.name, ".zip"))
            if not entry:
                nothing_yet("No corpus yet. Import or record one here, or take the demo from the home page.", "Home")
            usable, total = len(corpus.usable), len(corpus.clips)
            facts = {
                "Clips": f"{usable:,} of {total:,}" if usable < total else f"{total:,}",
                "Emotions": len(corpus.emotions),
                "Speakers": len(corpus.speakers) or "unknown",
                "Minutes": f"{sum(clip.seconds for clip in corpus.clips) / 60:,.0f}",
            }
            with st.container(horizontal=True):
                for label, value in facts.items():
                    st.metric(label, str(value), border=True)
            st.caption(plain(corpus.reading))
            st.page_link(
                PAGES["Train and compare"].path, label="Train on this corpus", icon=PAGES["Train and compare"].icon
            )
            views = {"Health": show_health, "Listen and label": edit_corpus, "Likely mislabelled": show_suspects}
            start = "Health" if corpus.usable else "Listen and label"
            view = st.segmented_control(
                "View", list(views), default=start, required=True, label_visibility="collapsed", key=f"view-{entry.id}"
            )
            views[view](workspace, entry, corpus)
