"""Upload or point at recordings, check how their paths are read, and import them."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st

from pages.widgets import jobs
from pages.widgets.display import plain, table, warnings
from ser_core.corpus.draft import Draft, draft_path, draft_source
from ser_core.corpus.guess import NO_PART, part_columns
from ser_core.corpus.layout import Choice
from ser_core.corpus.source import Source, corpus_name
from ser_core.errors import some
from ser_core.figures.tables import clip_table
from ser_core.workspace import Workspace

_LOCAL = "Folder on this machine"


def import_corpus(workspace: Workspace) -> None:
    ways = ["Archive or files", "Upload a folder"]
    if not workspace.library:
        ways.append(_LOCAL)
    way = st.segmented_control("From", ways, default=ways[0], required=True)
    key = f"import-{way}-{st.session_state.get('imports', 0)}"  # a finished import empties the form
    uploads, path = [], ""
    if way == _LOCAL:
        path = st.text_input("Path of a folder, an archive or a label table", key=key).strip().strip("\"'")
    else:
        label = (
            "A zip or tar archive, or audio files with an optional label table"
            if way == ways[0]
            else "A folder of recordings"
        )
        uploads = st.file_uploader(label, accept_multiple_files=True if way == ways[0] else "directory", key=key)
        st.caption("Any audio format and any folder layout. Past about 900 files, browsers stall: upload an archive.")
    if not uploads and not path:
        st.session_state.pop("drafts", None)
        return

    summary, adjust = st.container(), st.expander("Read the paths another way")
    with adjust:
        choice = _choose_reading(_draft(workspace, uploads, path, Choice()))
    draft = _draft(workspace, uploads, path, choice)
    with summary:
        _preview(draft)
    own = {entry.id: entry.name for entry in workspace.corpora.entries() if not entry.borrowed}
    left, right = st.columns(2)
    into = right.selectbox("Put the clips in", ["", *own], format_func=lambda id: own.get(id, "a new corpus"))
    name = left.text_input("Name", draft.source.name, disabled=bool(into))
    if st.button("Import", type="primary", disabled=not draft.clips):
        arguments: dict[str, Any] = {
            "name": name,
            "choice": asdict(choice),
            "into": into,
            "path": path and str(Path(path).expanduser().absolute()),
        }
        jobs.start(workspace, "import", f"Import {name}", uploads=[(each.name, each) for each in uploads], **arguments)


def _draft(workspace: Workspace, uploads: list[Any], path: str, choice: Choice) -> Draft:
    """Kept for the session, so that an archive is unpacked once."""
    given = (path, *(upload.file_id for upload in uploads))
    if st.session_state.get("drafts", (None,))[0] != given:
        st.session_state["drafts"] = (given, {})
    drafts: dict[Choice, Draft] = st.session_state["drafts"][1]
    if choice not in drafts:
        with st.spinner("Reading the names"):
            if path:
                drafts[choice] = draft_path(Path(path).expanduser(), choice)
            elif drafts:
                drafts[choice] = draft_source(drafts[Choice()].source, choice)
            else:
                first = uploads[0].name.split("/")[0]
                source = Source(
                    corpus_name(first) if len(uploads) == 1 or "/" in uploads[0].name else "My recordings",
                    max_bytes=workspace.quota,
                )
                source.add_uploads((upload.name, upload) for upload in uploads)
                drafts[choice] = draft_source(source, choice)
    return drafts[choice]


def _choose_reading(draft: Draft) -> Choice:
    columns = part_columns([clip.file for clip in draft.clips[:: 1 + len(draft.clips) // 500]])
    options = {"": "work it out", NO_PART: "not in the path"}
    options |= {
        part: f"{part}: {some(list(dict.fromkeys(filter(None, values))), 3)}"
        for part, values in columns.items()
        if len(set(values)) > 1
    }
    left, middle, right = st.columns(3)
    return Choice(
        left.selectbox("The emotion is", list(options), format_func=options.__getitem__) or None,
        middle.selectbox("The speaker is", list(options), format_func=options.__getitem__) or None,
        right.text_input("Or a pattern", placeholder="{speaker}/{emotion}_*").strip() or None,
    )


def _preview(draft: Draft) -> None:
    emotions = sorted({clip.emotion for clip in draft.clips if clip.emotion})
    speakers = sorted({clip.speaker for clip in draft.clips if clip.speaker})
    st.info(
        plain(
            f"{len(draft.clips):,} files. {draft.reading} Emotions: {some(emotions, 12) or 'none'}. "
            f"Speakers: {some(speakers, 6) or 'unknown'}."
        )
    )
    warnings(draft.warnings)
    if unlabelled := sum(not clip.emotion for clip in draft.clips):
        warnings([f"{unlabelled:,} files have no emotion. You can listen and label them after the import."])
    table(clip_table(draft.clips), titled=False)
