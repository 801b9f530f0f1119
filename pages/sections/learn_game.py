"""Guess ten held-out clips by ear, then see how the model did."""

import secrets

import streamlit as st

from pages.widgets import stored
from pages.widgets.display import charts, plain, play
from pages.widgets.layout import nothing_yet
from ser_core.figures.results import confusion_chart
from ser_core.teaching import game
from ser_core.workspace import Workspace


def play_game(workspace: Workspace) -> None:
    entry = stored.choose(workspace.runs, "Play against the best model of")
    if not entry:
        nothing_yet("The game needs a run, whose held-out clips you will guess.", "Train and compare", "Home")
    run, key = stored.run(workspace, entry), f"game-{entry.id}"
    if key not in st.session_state:
        st.session_state[key] = (game.deal(run, secrets.randbits(32)), [])
    dealt, guesses = st.session_state[key]
    if len(guesses) < len(dealt):
        st.progress(len(guesses) / len(dealt), f"Clip {len(guesses) + 1} of {len(dealt)}")
        play(run.tested[dealt[len(guesses)]].samples(), autoplay=bool(guesses))
        with st.container(horizontal=True):
            for label in run.labels:
                st.button(plain(label), key=f"guess-{len(guesses)}-{label}", on_click=guesses.append, args=[label])
        return
    matrices = game.outcome(run, dealt, guesses)
    charts(
        {
            f"{name}: {matrix.trace()} of {len(dealt)}": confusion_chart(matrix, run.labels)
            for name, matrix in matrices.items()
        },
        "game",
    )
    st.button("Play again", on_click=st.session_state.pop, args=[key])
