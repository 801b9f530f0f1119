"""Choose a clip to look at, from a corpus or from the microphone."""

import numpy as np
import streamlit as st

from pages.widgets import stored
from pages.widgets.capture import simple_recorder
from pages.widgets.warmth import ahead
from ser_core.audio import RATE
from ser_core.audio.prepare import prepare
from ser_core.corpus.clips import Corpus
from ser_core.teaching.material import Material
from ser_core.workspace import Workspace
from ser_core.workspace.shelf import Entry

_MOST_LISTED = 500
_LONGEST_SECONDS = 10


def choose_speech(corpus: Corpus | None, key: str, start: int = 0) -> np.ndarray | None:
    """Up to ten seconds of prepared speech. `start` is the emotion to open on."""
    if not corpus or not corpus.usable or st.toggle("Record my own", key=f"own-{key}"):
        recording = simple_recorder("Record a sentence", key)
        return prepare(recording.samples)[: _LONGEST_SECONDS * RATE] if recording else None
    left, right = st.columns([1, 2])
    emotion = left.selectbox("Emotion", corpus.emotions, start % len(corpus.emotions), key=f"emotion-{key}")
    own = [clip for clip in corpus.usable if clip.emotion == emotion]
    if len(own) > _MOST_LISTED:
        wanted = st.text_input("Only clips whose name contains", key=f"search-{key}").casefold()
        own = [clip for clip in own if wanted in clip.id.casefold()] or own
    clips = {clip.id: clip for clip in own[:_MOST_LISTED]}
    return prepare(clips[right.selectbox("Clip", list(clips), key=f"clip-{key}-{emotion}")].samples())[
        : _LONGEST_SECONDS * RATE
    ]


def prepare_material(workspace: Workspace, entry: Entry) -> None:
    """Measure the sample, and train the lessons' LSTM, before they are asked for."""
    ahead(
        ("material", None if entry.borrowed else str(workspace.root), entry.revision),
        lambda: material(workspace, entry).lstm,
    )


def material(workspace: Workspace, entry: Entry) -> Material:
    return stored.kept(
        workspace, entry, "material", lambda: Material.of(stored.corpus(workspace, entry), workspace.compute(jobs=1))
    )
