"""Results: scores, confusion matrices, whether differences are real, and exports."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.sections.result_detail import show_detail
from pages.widgets import stored
from pages.widgets.display import bullets, chart, download, show_error, table, warnings
from pages.widgets.layout import nothing_yet, page, tabs
from ser_core.evaluation.comparison import choose_test, compare
from ser_core.evaluation.papers import PAPERS
from ser_core.figures import tables
from ser_core.figures.papers import paper_tables
from ser_core.figures.report import html_report
from ser_core.figures.results import score_chart

with page(
    "Results", "UAR is the mean of the emotions' recognition rates, so a common emotion cannot inflate it."
) as workspace:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if entry := stored.choose(workspace.runs, "Run"):
            stored.manage(workspace, workspace.runs, entry)
    if not entry:
        nothing_yet(
            "No results yet. Train on a corpus, or run the demo from the home page.", "Train and compare", "Home"
        )
    run = stored.run(workspace, entry)
    warnings(run.caveats())
    for failure in run.failures:
        show_error(failure)
    table(tables.score_table(run))

    names = ["Confusion matrix", "Comparison", "Speakers", "Why is it wrong?", "Take it away"]
    name, tab = tabs(["Beside the paper", *names] if run.paper else names, f"results-tab-{bool(run.paper)}")
    with tab:
        if name == "Beside the paper":
            for shown in paper_tables(run):
                table(shown)
            st.caption(PAPERS[str(run.paper)].citation)
            st.markdown("**Where we differ**")
            bullets(PAPERS[str(run.paper)].differences)
        elif name == "Comparison":
            chart(score_chart(run), "scores")
            st.markdown("**Is the difference real?**")
            bullets(
                [each.sentence for each in compare(run)]
                or ["This run has one setting, so there is nothing to compare."]
            )
            st.caption(choose_test(run)[0])
        elif name == "Speakers":
            if not run.has_enough_speakers:
                st.caption("With fewer than five speakers an interval would mislead, so here is each one's score.")
            table(tables.trait_table(run, "speaker"))
            if any(clip.sex for clip in run.tested):
                table(tables.trait_table(run, "sex"))
        elif name == "Take it away":
            exports: list[tuple[str, str, Callable[[], str | bytes]]] = [
                ("HTML report", ".html", partial(html_report, run, entry.name, with_command=not entry.borrowed)),
                ("CSV predictions", ".csv", lambda: tables.predictions_csv(run).encode("utf-8-sig")),
                ("LaTeX tables", ".tex", partial(tables.latex_tables, run)),
            ]
            with st.container(horizontal=True):
                for label, suffix, make in exports:
                    download(label, make, stored.file_name(entry.name, suffix))
            if not entry.borrowed:  # the command may name the teacher's folders
                st.code(tables.command(run), language=None, wrap_lines=True)
            table(tables.record_table(run))
        else:
            show_detail(workspace, entry, run, matrix=name == "Confusion matrix")
