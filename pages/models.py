"""Models: what each was trained on, and moving them in and out."""

from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import stored
from pages.widgets.display import bullets, download, guard, plain, warnings
from pages.widgets.layout import page
from pages.widgets.models import SYNTHETIC
from pages.widgets.sitemap import PAGES
from ser_core.model.file import SUFFIX, model_from_bytes
from ser_core.model.starters import STARTERS, load_starter


def _card(name: str, id: str, summary: dict[str, Any]) -> Any:
    """Returns the row for its buttons."""
    with st.container(border=True):
        st.subheader(plain(name), anchor=False)
        score = summary["score"]
        facts = [
            f"{summary['setting']}; knows {', '.join(summary['emotions'])}",
            f"Trained on {summary['corpus']}: {summary['clips']:,} clips of "
            f"{summary['speakers'] or 'unknown'} speakers",
            f"UAR {score['uar']:.1%} ({score['protocol']})" if score else "Not scored",
        ]
        if summary["takes"]:
            facts.append(f"Adapted with {summary['takes']} takes, after it was scored")
        bullets([*facts, *summary["notes"]])
        if summary["synthetic"]:
            warnings([SYNTHETIC])
        row = st.container(horizontal=True, vertical_alignment="center")
        if row.button("Try it", key=f"try-{id}", icon=PAGES["Microphone"].icon):
            stored.remember("model", id)
            st.switch_page(PAGES["Microphone"].path)
        return row


with page("Models", "A model is one file. Opening one never runs code.") as workspace:
    warnings(workspace.models.problems())
    entries = workspace.models.entries()
    if not entries:
        st.info(
            "You have no models of your own yet. Compare settings, then choose “Make this a model” among the results.",
            icon=":material/lightbulb:",
        )
        st.page_link(
            PAGES["Train and compare"].path, label="Go to Train and compare", icon=PAGES["Train and compare"].icon
        )
    for entry in entries:
        with guard(), _card(stored.title(entry), entry.id, entry.summary):
            data = partial(workspace.read_data, entry, entry.payload)
            download("Download", data, stored.file_name(entry.name, SUFFIX), key=f"download-{entry.id}")
            stored.manage(workspace, workspace.models, entry)
    if upload := st.file_uploader("Upload a model", key=f"model-upload-{st.session_state.get('model-uploads', 0)}"):
        with guard():
            workspace.save_model(
                model_from_bytes(upload.getvalue(), upload.name, as_owner=not workspace.library),
                upload.name.removesuffix(SUFFIX),
            )
            st.session_state["model-uploads"] = st.session_state.get("model-uploads", 0) + 1
            st.rerun()
    for name in STARTERS:
        _card(name, name, load_starter(name).summary())
