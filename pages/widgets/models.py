"""Choose a model, and show what it says."""

from typing import NamedTuple

import numpy as np
import streamlit as st

from pages.widgets import jobs, stored
from pages.widgets.display import chart, plain, warnings
from pages.widgets.warmth import ahead
from ser_core.audio import RATE
from ser_core.figures.sound import probability_bars
from ser_core.model.model import Model, Prediction
from ser_core.model.starters import STARTERS, load_starter
from ser_core.plugin import Download
from ser_core.workspace import Workspace
from ser_core.workspace.shelf import Entry

SYNTHETIC = "This model was trained on synthetic voices, and is no judge of real ones."


class Chosen(NamedTuple):
    name: str
    model: Model
    entry: Entry | None  # None for a starter


def starter_downloads() -> list[Download]:
    return load_starter(STARTERS[0]).features.missing_downloads()


def best_starter() -> tuple[str, Model]:
    """The best one that needs no download."""
    name = STARTERS[bool(starter_downloads())]
    return name, load_starter(name)


def model_names(workspace: Workspace) -> dict[str, str]:
    """By id: stored models first, then the starters."""
    starters = dict.fromkeys([best_starter()[0], *STARTERS])
    return {entry.id: stored.title(entry) for entry in workspace.models.entries()} | {name: name for name in starters}


def open_model(workspace: Workspace, id: str) -> Chosen:
    if id in STARTERS:
        return Chosen(id, load_starter(id), None)
    entry = workspace.models.get(id)
    return Chosen(entry.name, stored.model(workspace, entry), entry)


def choose_model(workspace: Workspace) -> Chosen:
    return open_model(workspace, stored.pick("Model", model_names(workspace), "model"))


def is_ready(workspace: Workspace, chosen: Chosen) -> bool:
    """Otherwise it says what is missing, and offers the download."""
    model = chosen.model
    if model.card["synthetic"]:
        warnings([SYNTHETIC])
    if not (downloads := model.features.missing_downloads()):
        tone = np.sin(np.arange(RATE, dtype=np.float32))
        ahead(("model", chosen.entry.payload if chosen.entry else chosen.name), lambda: model.listen(tone))
        return True
    st.info(plain(f"{chosen.name} needs {', '.join(map(str, downloads))}. The starter-lite model works without it."))
    if not workspace.library and st.button("Download it", key=f"weights-{chosen.name}", icon=":material/download:"):
        jobs.start(
            workspace, "weights", "Download", features=model.setting.features, parameters=model.setting.parameters
        )
    return False


def show_prediction(prediction: Prediction, key: str) -> None:
    if not prediction.emotion:
        st.info(plain(f"{(prediction.reason or '').capitalize()}."), icon=":material/mic_off:")
        return
    st.metric("Sounds", plain(prediction.emotion))
    chart(probability_bars(prediction), f"bars-{key}")
    for note in prediction.notes:
        st.caption(plain(note))
