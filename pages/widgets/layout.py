"""The frame of every page. A link straight to a page skips app.py, so each page calls `page` itself."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

import streamlit as st

from pages.widgets import jobs
from pages.widgets.display import guard, show_error
from pages.widgets.identity import current_workspace, is_shared
from pages.widgets.sitemap import PAGES
from pages.widgets.warmth import ahead, load_libraries
from ser_core.errors import explain
from ser_core.workspace import Workspace

_STYLE = "<style>[data-testid=stMainBlockContainer] { padding-top: 3.5rem; max-width: 80rem }</style>"


@contextmanager
def page(title: str, about: str) -> Iterator[Workspace]:
    st.set_page_config(page_title=f"{title} · SER Studio", layout="wide")
    st.html(_STYLE)
    st.sidebar.header("SER Studio")
    for name, link in PAGES.items():
        st.sidebar.page_link(link.path, label=name, icon=link.icon)
    st.title("SER Studio" if title == "Home" else title, anchor=False)
    st.caption(about)
    try:
        workspace = current_workspace()
    except Exception as error:
        show_error(explain(error))
        st.stop()
    if is_shared():
        st.sidebar.caption("Your private workspace" if workspace.library else "You are the teacher")
    with guard():
        with st.container():
            jobs.panel(workspace)
        yield workspace
    ahead(("libraries",), load_libraries)


def tabs(names: Sequence[str], key: str) -> tuple[str, Any]:
    """The open tab's name and container. Only that tab's work is done."""
    return next(
        (name, tab) for name, tab in zip(names, st.tabs(names, key=key, on_change="rerun"), strict=True) if tab.open
    )


def nothing_yet(message: str, *destinations: str) -> NoReturn:
    """An empty page says what to do next, and links to it."""
    st.info(message, icon=":material/lightbulb:")
    for name in destinations:
        st.page_link(PAGES[name].path, label=f"Go to {name}", icon=PAGES[name].icon)
    st.stop()
