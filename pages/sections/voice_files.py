"""Many files at once, and the timeline of a long one."""

import streamlit as st

from pages.widgets.display import chart, download, plain, play, table
from pages.widgets.models import Chosen, show_prediction
from ser_core.audio.decode import decode
from ser_core.figures.sound import timeline_chart
from ser_core.figures.table import Table
from ser_core.model.batch import Answer, answer, answers_csv
from ser_core.workspace import Workspace


def classify_files(workspace: Workspace, chosen: Chosen, labels: list[str]) -> None:
    uploads = st.file_uploader("Recordings of any length", accept_multiple_files=True)
    if not uploads:
        st.session_state.pop("answers", None)
        st.session_state.pop("timeline-audio", None)
        return
    known: dict[tuple[object, ...], Answer] = st.session_state.setdefault("answers", {})
    keys = [(upload.file_id, chosen.entry.payload if chosen.entry else chosen.name, *labels) for upload in uploads]
    bar = st.empty()
    for upload, key in zip(uploads, keys, strict=True):
        if key not in known:

            def progress(step: str, done: int, total: int, name: str = upload.name) -> None:
                bar.progress(done / total, plain(f"{step} {name}"))

            known[key] = answer(chosen.model, upload.name, upload.getvalue(), labels, segments=True, progress=progress)
    bar.empty()
    answers = [known[key] for key in keys]
    table(Table("", ["File", "Answer"], [[each.file, each.prediction.in_words()] for each in answers]), titled=False)
    download("Download as CSV", answers_csv(answers).encode("utf-8-sig"), "predictions.csv")

    with_speech = [index for index, each in enumerate(answers) if each.segments]
    if with_speech:
        index = st.selectbox("Timeline of", with_speech, format_func=lambda index: answers[index].file)
        segments, upload = answers[index].segments or [], uploads[index]
        clicked = chart(timeline_chart(segments, chosen.model.labels), f"timeline-{keys[index]}", clickable=True)
        titles = [f"{each.start:.1f} to {each.end:.1f} s: {each.prediction.emotion}" for each in segments]
        segment = segments[titles.index(st.selectbox("Stretch", titles, clicked[0]["point_index"] if clicked else 0))]
        if st.session_state.get("timeline-audio", [None])[0] != upload.file_id:
            st.session_state["timeline-audio"] = (upload.file_id, decode(upload.getvalue()))
        play(st.session_state["timeline-audio"][1].cut(segment.start, segment.end).samples, autoplay=bool(clicked))
        show_prediction(segment.prediction, "stretch")
