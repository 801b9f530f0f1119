"""Learn: lessons, a playground and a listening game."""

import streamlit as st

from pages.sections.learn_game import play_game
from pages.sections.learn_playground import playground
from pages.widgets import jobs, stored
from pages.widgets.clips import material, prepare_material
from pages.widgets.display import charts, plain, play
from pages.widgets.layout import page, tabs
from ser_core.teaching.syllabus import LESSONS

with page("Learn", "Change something, and watch the real engine answer.") as workspace:
    name, tab = tabs(["Lessons", "Playground", "Listening game"], "learn-tab")
    with tab:
        if name == "Playground":
            playground(workspace)
        elif name == "Listening game":
            play_game(workspace)
        else:
            left, right = st.columns(2)
            lesson = LESSONS[left.selectbox("Lesson", list(LESSONS))]
            with right:
                entry = stored.choose(workspace.corpora, "Corpus")
            st.write(lesson.text)
            st.latex(lesson.formula)
            if not entry:
                st.info(
                    "The lessons need a corpus. The synthetic demo is made in seconds.", icon=":material/lightbulb:"
                )
                if st.button("Make the demo corpus", type="primary"):
                    jobs.start(workspace, "synthesise", "Demo corpus")
                st.stop()
            values = [
                column.select_slider(
                    control.label, control.options, control.default, key=f"{lesson.title}-{control.label}"
                )
                for column, control in zip(st.columns(len(lesson.controls), gap="large"), lesson.controls, strict=True)
            ]
            with st.spinner("Measuring a sample of the corpus"):
                board = lesson.draw(material(workspace, entry), *values)
            st.info(plain(board.finding), icon=":material/visibility:")
            if board.sound is not None:
                play(board.sound)
            charts(board.figures, "lesson")
            prepare_material(workspace, entry)
