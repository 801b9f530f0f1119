"""A guided minute of takes that makes a personal model."""

import numpy as np
import streamlit as st

from pages.widgets import stored
from pages.widgets.capture import simple_recorder
from pages.widgets.display import guard, plain, warnings
from pages.widgets.models import Chosen
from ser_core.corpus.labels import EMOTIONS
from ser_core.model.adaptation import adapt_model
from ser_core.model.model import Model, prepare_speech
from ser_core.workspace import Workspace
from ser_core.workspace.recording import SENTENCES, level_advice

_TAKES_EACH = 2


def adapt_voice(workspace: Workspace, chosen: Chosen, labels: list[str]) -> None:
    state = st.session_state
    if outcome := state.pop("adapted", None):
        st.success(outcome)
    st.write(
        "Say the same sentence twice in each emotion, so that only your delivery differs. Leave "
        "out emotions, or add your own."
    )
    known = chosen.model.labels
    emotions = st.multiselect(
        "Emotions to record", list(dict.fromkeys([*known, *EMOTIONS])), labels or known, accept_new_options=True
    )
    takes: dict[tuple[str, int], np.ndarray] = state.setdefault("voice-takes", {})
    prompts = [(emotion, number) for emotion in emotions for number in range(1, _TAKES_EACH + 1)]
    done = [prompt for prompt in prompts if prompt in takes]
    st.progress(len(done) / max(len(prompts), 1), f"{len(done)} of {len(prompts)} takes")
    if prompt := next((prompt for prompt in prompts if prompt not in takes), None):
        st.subheader(plain(f"Sound {prompt[0]}, take {prompt[1]}: “{SENTENCES[0]}”"), anchor=False)
        if recording := simple_recorder("Record this take", f"adapt-{state.get('voice-takes-made', 0)}"):
            with guard():
                prepare_speech(recording.samples)
                takes[prompt] = recording.samples
                state.update(
                    {"voice-takes-made": state.get("voice-takes-made", 0) + 1, "voice-advice": level_advice(recording)}
                )
                st.rerun()
    if done and (advice := state.get("voice-advice")):
        warnings([advice])
    with st.container(horizontal=True):
        if st.button("Save my model", type="primary", disabled=not done):
            adapted = adapt_model(
                chosen.model, [(f"{emotion} {number}", emotion, takes[emotion, number]) for emotion, number in done]
            )
            state["adapted"] = (
                f"Saved. Judging each take without it, UAR went from {adapted.before:.0%} before "
                f"to {adapted.after:.0%} after."
            )
            takes.clear()
            save_personal(workspace, chosen, adapted.model)
        if st.button("Redo the last take", disabled=not done):
            del takes[done[-1]]
            st.rerun()


def save_personal(workspace: Workspace, chosen: Chosen, model: Model) -> None:
    """The user's own personal model grows. Any other is left as it is."""
    grows = chosen.entry.id if chosen.entry and chosen.model.personal and not chosen.entry.borrowed else None
    stored.remember("model", workspace.save_model(model, f"{chosen.name}, my voice", replacing=grows).id)
    st.rerun()
