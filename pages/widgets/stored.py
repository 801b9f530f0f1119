"""Choose, open, rename, publish and delete what a workspace stores."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets.display import guard, plain, warnings
from pages.widgets.identity import is_shared
from ser_core.compute import content_key
from ser_core.corpus.clips import Corpus
from ser_core.evaluation.run import Run
from ser_core.model.model import Model
from ser_core.workspace import Workspace
from ser_core.workspace.shelf import Entry, Shelf


def remember(kind: str, id: str) -> None:
    """The corpus, run or model that every page opens on."""
    st.session_state[f"chosen-{kind}"] = id


def pick(label: str, names: dict[str, str], kind: str) -> str:
    """A select box of ids, which starts on the remembered one."""
    remembered, key = st.session_state.get(f"chosen-{kind}"), f"pick-{kind}-{content_key(names)}"
    st.session_state[key] = remembered if remembered in names else next(iter(names))
    return st.selectbox(
        label,
        list(names),
        format_func=names.__getitem__,
        key=key,
        on_change=lambda: remember(kind, st.session_state[key]),
    )


def choose(shelf: Shelf, label: str) -> Entry | None:
    warnings(shelf.problems())
    entries = {entry.id: entry for entry in shelf.entries()}
    return entries[pick(label, {id: title(entry) for id, entry in entries.items()}, shelf.kind)] if entries else None


def title(entry: Entry) -> str:
    return f"{entry.name} (from the teacher)" if entry.borrowed else entry.name


def file_name(name: str, suffix: str) -> str:
    return (re.sub(r"[^\w+-]+", "-", name).strip("-") or "download") + suffix


def kept(workspace: Workspace, entry: Entry, what: str, make: Callable[[], Any]) -> Any:
    """Something derived from an entry, made once. All visitors share what comes from the teacher's."""
    owner = workspace.library if entry.borrowed and workspace.library else workspace
    return _kept((str(owner.root), entry.name, entry.revision, entry.payload, what), make)


def corpus(workspace: Workspace, entry: Entry) -> Corpus:
    return kept(workspace, entry, "corpus", lambda: workspace.open_corpus(entry))


def run(workspace: Workspace, entry: Entry) -> Run:
    return kept(workspace, entry, "run", lambda: workspace.open_run(entry))


def model(workspace: Workspace, entry: Entry) -> Model:
    return kept(workspace, entry, "model", lambda: workspace.open_model(entry))


def manage(workspace: Workspace, shelf: Shelf, entry: Entry) -> None:
    if entry.borrowed:
        return
    with st.popover("Rename", icon=":material/edit:"), st.form(f"rename-{entry.id}-{entry.name}", border=False):
        name = st.text_input("New name", entry.name)
        if st.form_submit_button("Save name"):
            with guard():
                shelf.rename(entry.id, name)
                st.rerun()
    with st.popover("Delete", icon=":material/delete:", key=f"delete-menu-{entry.id}"):
        audio = " Its audio stays while a run still uses it." if shelf.kind == "corpus" else ""
        st.write(f"Delete {plain(entry.name)} for good?{audio}")
        if st.button(f"Delete this {shelf.kind}", key=f"delete-{entry.id}", type="primary"):
            workspace.delete(shelf, entry.id)
            st.rerun()
    if is_shared() and not workspace.library:
        heard = "" if shelf.kind == "model" else " They can listen to its clips."
        published = st.toggle(
            "Published", entry.published, key=f"publish-{entry.id}", help=f"Visitors can open it.{heard}"
        )
        if published != entry.published:
            shelf.update(entry.id, published=published)


@st.cache_resource(max_entries=48, show_spinner=False)
def _kept(key: tuple[str | None, ...], _make: Callable[[], Any]) -> Any:
    return _make()
