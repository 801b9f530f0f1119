"""Be prompted through the takes of a corpus."""

import streamlit as st

from pages.widgets import stored
from pages.widgets.capture import simple_recorder
from pages.widgets.display import guard, plain, play, warnings
from ser_core.corpus.labels import EMOTIONS, FIVE_EMOTIONS
from ser_core.workspace import Workspace, recording
from ser_core.workspace.recording import Script


def record_corpus(workspace: Workspace) -> None:
    if script := recording.current_script(workspace):
        _prompt(workspace, script)
        return
    last: Script = st.session_state.get("script") or Script(
        "My voices", "", list(FIVE_EMOTIONS), list(recording.SENTENCES)
    )
    with st.form("script-form"):
        left, right = st.columns(2)
        name = left.text_input("Corpus name", last.name, help="Give the name of an existing corpus to add to it.")
        speaker = right.text_input("Speaker")
        emotions = st.multiselect(
            "Emotions", list(dict.fromkeys([*EMOTIONS, *last.emotions])), last.emotions, accept_new_options=True
        )
        sentences = st.text_area(
            "Sentences, one per line",
            "\n".join(last.sentences),
            help="Each is said in every emotion, so that the words give nothing away.",
        )
        if st.form_submit_button("Start recording", type="primary"):
            recording.begin(workspace, name, speaker, emotions, sentences.splitlines())
            st.rerun()


def _prompt(workspace: Workspace, script: Script) -> None:
    prompts, takes, state = script.prompts(), recording.takes(workspace, script), st.session_state
    left = [prompt for prompt in prompts if prompt.file not in takes]
    st.progress(
        1 - len(left) / len(prompts),
        plain(f"{script.speaker}: {len(prompts) - len(left)} of {len(prompts)} takes saved in {script.name}"),
    )
    if prompt := state.get("retake") if state.get("retake") in prompts else next(iter(left), None):
        st.subheader(plain(f"Sound {prompt.emotion}: “{prompt.sentence}”"), anchor=False)
        if take := simple_recorder("Record this take", f"take-{state.get('takes-made', 0)}"):
            with guard():
                recording.save_take(workspace, script, prompt, take)
                state.update(
                    {
                        "takes-made": state.get("takes-made", 0) + 1,
                        "retake": None,
                        "last-take": prompt,
                        "advice": recording.level_advice(take),
                    }
                )
                st.rerun()
    else:
        st.success("All takes are saved. Finish, and the next speaker can start.")
    if done := [each for each in prompts if each.file in takes]:
        if advice := state.get("advice"):
            warnings([advice])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            last = done.index(state["last-take"]) if state.get("last-take") in done else len(done) - 1
            heard = done[
                st.selectbox(
                    "Saved takes",
                    range(len(done)),
                    last,
                    format_func=lambda i: f"{done[i].emotion}: {done[i].sentence}",
                )
            ]
            play(takes[heard.file].samples())
            st.button("Retake", on_click=state.update, args=[{"retake": heard}])
    if st.button("Finish"):
        recording.finish(workspace)
        state["script"] = script
        stored.remember("corpus", script.corpus_id or "")
        st.rerun()
