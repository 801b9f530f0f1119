"""The folded-away options of the training page."""

from typing import Any, NamedTuple

import streamlit as st

from pages.widgets import stored
from pages.widgets.parameters import parameter_form
from ser_core.corpus.clips import Corpus
from ser_core.errors import SerError
from ser_core.evaluation.presets import Preset
from ser_core.features.featureset import split_features
from ser_core.model.setting import MAX_COPIES, Setting, grid
from ser_core.plugin.parameters import Value
from ser_core.plugin.registry import CLASSIFIERS, EXTRACTORS
from ser_core.workspace import Workspace
from ser_core.workspace.shelf import Entry

_PROTOCOLS = {
    "speaker": "New voices: folds that share no speaker",
    "loso": "New voices: leave one speaker out",
    "paper": "These voices: ten 70/30 splits, as in the paper",
    "folds": "My own folds",
    "test": "Test on another corpus",
}
_SUMS = ("mfcc+ms", "mfcc+prosody", "mfcc+ms+prosody")


class Options(NamedTuple):
    corpora: list[Corpus]
    settings: list[Setting]
    protocol: str
    labels: list[str]
    uploads: list[tuple[str, Any]]


def more_options(workspace: Workspace, entry: Entry, corpus: Corpus, preset: Preset, classifiers: list[str]) -> Options:
    others = {other.id: other for other in workspace.corpora.entries() if other.id != entry.id}
    left, right = st.columns(2)
    offered = list(dict.fromkeys([*preset.features, *_SUMS, *EXTRACTORS.working()]))
    features = left.multiselect(
        "Features",
        offered,
        preset.features,
        accept_new_options=True,
        help="Each is compared with the others. Type a sum, such as lpcc+emd, to join them.",
    )
    labels = left.multiselect("Only these emotions", corpus.emotions, placeholder="All")
    protocol = right.selectbox("Testing", list(_PROTOCOLS), format_func=_PROTOCOLS.__getitem__)
    ids = right.multiselect("Add other corpora", list(others), format_func=lambda id: stored.title(others[id]))
    folds = st.file_uploader("A table with columns file and fold") if protocol == "folds" else None
    test = (
        st.selectbox(
            "Test corpus", [id for id in others if id not in ids], format_func=lambda id: stored.title(others[id])
        )
        if protocol == "test"
        else None
    )

    first, second, third, fourth = st.columns(4, vertical_alignment="bottom")
    options: dict[str, Any] = {
        "augment": first.number_input(
            "Augmented copies",
            0,
            MAX_COPIES,
            help="Each training clip again in a simulated room, with noise, microphone, codec and speed.",
        ),
        "select": second.number_input(
            "Best features to keep", 0, step=10, help="Chosen inside each training fold. 0 keeps all."
        ),
        "seed": third.number_input("Seed", 0),
        "tune": fourth.checkbox(
            "Tune", help="Chooses each classifier's parameters inside the training fold. Much slower."
        ),
        "speaker_norm": fourth.checkbox(
            "Normalise per speaker",
            help="Uses the test speaker's other clips, so it is not comparable with published figures.",
        ),
    }
    values: dict[str, Value] = {}
    parts = dict.fromkeys(part for name in features for part in split_features(name))
    if st.toggle("Plugin parameters"):
        for name, plugin in [
            *((part, EXTRACTORS.load(part)) for part in parts),
            *((name, CLASSIFIERS.load(name)) for name in classifiers),
        ]:
            values |= parameter_form(name, plugin.parameters(), as_owner=not workspace.library)
    if (protocol == "folds" and not folds) or (protocol == "test" and not test):
        raise SerError(
            "upload the table of folds" if protocol == "folds" else "testing on another corpus needs a second corpus"
        )
    corpora = [corpus, *(stored.corpus(workspace, others[id]) for id in filter(None, [*ids, test]))]
    return Options(
        corpora,
        grid(features, classifiers, values, **options),
        protocol,
        labels,
        [(folds.name, folds)] if folds else [],
    )
