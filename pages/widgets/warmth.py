"""Do slow things while the user is still reading or speaking, so that no click waits for them."""

import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

import streamlit as st

from ser_core.figures.style import bars

_LIBRARIES = ("pandas", "pyarrow", "scipy.interpolate", "aiortc", "sklearn.svm", "sklearn.mixture", "torch")


@st.cache_resource(max_entries=64, show_spinner=False)
def ahead(key: tuple[str | None, ...], _work: Callable[[], object]) -> None:
    """Start `_work` in the background, once per key."""

    def quietly() -> None:
        with suppress(Exception):  # whoever needs the result will report it
            _work()

    threading.Thread(target=quietly, daemon=True).start()


def load_libraries() -> None:
    bars({"": 0}).to_json()
    for name in _LIBRARIES:
        import_module(name)
