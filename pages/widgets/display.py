"""Show text, errors, tables, figures and sound."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.widgets.identity import is_shared
from ser_core.audio.encode import encode
from ser_core.corpus.clips import Clip
from ser_core.errors import SerError, explain
from ser_core.figures.table import Table
from ser_core.workspace.classroom import without_paths

_LONG_TABLE = 25


def plain(text: object) -> str:
    """Text that Markdown shows as typed. The invisible joiner stops links and emoji codes."""
    unlinked = re.sub(r"(:(?=\S)|@|www|[-<](?=[->=]))", "\\1\u2060", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked)


def show_error(message: str) -> None:
    st.error(plain(without_paths(message) if is_shared() else message), icon=":material/error:")


@contextmanager
def guard() -> Iterator[None]:
    """Turns any failure into a message. Streamlit's own reruns are not Exceptions, and pass."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, SerError):
            logging.getLogger("ser_studio").exception("a page failed")
        show_error(explain(error))


def warnings(lines: Sequence[str]) -> None:
    for line in lines:
        st.warning(plain(line), icon=":material/warning:")


def bullets(lines: Sequence[str]) -> None:
    st.markdown("\n".join(f"- {plain(line)}" for line in lines))


def chart(figure: go.Figure, key: str, *, clickable: bool = False) -> list[dict[str, Any]]:
    """Returns the clicked points."""
    config = {"displayModeBar": False}
    if clickable:
        return st.plotly_chart(figure, key=key, config=config, on_select="rerun", selection_mode="points")["selection"][
            "points"
        ]
    st.plotly_chart(figure, key=key, config=config)
    return []


def charts(figures: dict[str, go.Figure], key: str) -> None:
    """Titled figures, two to a row."""
    titled = list(figures.items())
    for start in range(0, len(titled), 2):
        for column, (title, figure) in zip(st.columns(min(2, len(titled))), titled[start : start + 2], strict=False):
            with column:
                st.markdown(f"**{plain(title)}**")
                chart(figure, f"{key}-{title}")


def table(shown: Table, *, titled: bool = True) -> None:
    import pandas as pd

    if titled:
        st.markdown(f"**{plain(shown.title)}**")
    if len(shown.rows) > _LONG_TABLE:
        st.dataframe(pd.DataFrame(shown.rows, columns=shown.header), hide_index=True)
    else:
        cells = [list(map(plain, row)) for row in shown.rows]
        st.table(pd.DataFrame(cells, columns=list(map(plain, shown.header))), border="horizontal", hide_index=True)


def download(label: str, data: Any, name: str, key: str | None = None) -> None:
    """`data` may be a function that makes it. A rerun would withdraw that function before the browser calls it."""
    st.download_button(label, data, name, key=key, on_click="ignore", icon=":material/download:")


def play(samples: np.ndarray, *, autoplay: bool = False) -> None:
    """At an even level, since corpora differ widely in theirs."""
    st.audio(
        encode(samples * (0.7 / max(float(np.abs(samples).max(initial=0)), 0.02))),
        format="audio/wav",
        autoplay=autoplay,
    )


def play_clips(clips: Sequence[Clip], captions: Sequence[str] = (), *, autoplay: bool = False) -> None:
    columns = st.columns(max(1, min(3, len(clips))))
    for index, clip in enumerate(clips):
        with columns[index % len(columns)], guard():
            st.caption(plain(f"{clip.id}: {captions[index] if captions else clip.emotion or 'no label'}"))
            play(clip.samples(), autoplay=autoplay)
