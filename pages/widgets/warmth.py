"""Load the slow libraries while the user reads the first page, so that no later click waits for them."""

import threading
from contextlib import suppress
from importlib import import_module

import streamlit as st

from ser_core.figures.style import bars

_LIBRARIES = ("pandas", "pyarrow", "scipy.interpolate", "aiortc", "sklearn.svm", "sklearn.mixture", "torch")


@st.cache_resource(show_spinner=False)
def warm_up() -> None:
    threading.Thread(target=_load, daemon=True).start()


def _load() -> None:
    with suppress(Exception):  # whoever needs the library will report it
        bars({"": 0}).to_json()
        for name in _LIBRARIES:
            import_module(name)
