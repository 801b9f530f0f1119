"""Train and compare: opens on the four classifiers and one button, with the rest folded away."""

import streamlit as st

from pages.sections.train_options import more_options
from pages.sections.train_start import offer_start
from pages.widgets import jobs, stored
from pages.widgets.display import guard, plain
from pages.widgets.layout import nothing_yet, page
from ser_core.evaluation.papers import PAPERS, design_paper
from ser_core.evaluation.presets import PRESETS
from ser_core.plugin.registry import CLASSIFIERS

with page(
    "Train and compare", "By default, every classifier is tested on speakers that it has never heard."
) as workspace:
    entry = stored.choose(workspace.corpora, "Corpus")
    if not entry:
        nothing_yet("Training needs a corpus. Import one, or take the demo from the home page.", "Corpora", "Home")
    corpus, compute = stored.corpus(workspace, entry), workspace.compute(jobs=1)
    key = st.segmented_control(
        "Preset", list(PRESETS), format_func=lambda key: PRESETS[key].title, default="papers", required=True
    )
    preset, available = PRESETS[key], CLASSIFIERS.working()
    st.caption(preset.about)
    chosen = [name for name in preset.classifiers if name in available]
    classifiers = st.pills(
        "Classifiers",
        available,
        selection_mode="multi",
        default=chosen,
        format_func=lambda name: plain(name.upper()),
        key=f"classifiers-{key}",
    )

    with guard():
        with st.expander("More options"):
            options = more_options(workspace, entry, corpus, preset, classifiers)
        offer_start(workspace, options)

    with st.expander("Reproduce a paper"):
        for key, paper in PAPERS.items():
            st.caption(paper.citation)
            if st.button(f"Reproduce {key.title()} on this corpus"):
                design_paper(key, corpus, compute)
                name = f"{entry.name}: {key.title()}"
                jobs.start(workspace, "compare", name, corpora=[corpus], name=name, settings=[], paper=key)
