"""The home page: what this is, and a result within two clicks."""

import streamlit as st

from pages.widgets import jobs, models
from pages.widgets.capture import simple_recorder
from pages.widgets.layout import page
from pages.widgets.sitemap import PAGES
from ser_core.corpus.downloads import PUBLIC_CORPORA
from ser_core.model.model import DISCLAIMER
from ser_core.workspace import classroom

with page(
    "Home", "Train and compare speech emotion classifiers, see where they go wrong, then try your own voice."
) as workspace:
    voice, demo = st.columns(2)
    with voice.container(border=True, height="stretch"):
        st.subheader("Try your voice")
        name, model = models.best_starter()
        st.write(f"Say a sentence with feeling. The {name} model knows {', '.join(model.labels)}.")
        if recording := simple_recorder("Record a sentence", "home"):
            models.show_prediction(model.predict(recording), "home")
        st.page_link(
            PAGES["Microphone"].path, label="Go live, or adapt it to your voice", icon=PAGES["Microphone"].icon
        )
    with demo.container(border=True, height="stretch"):
        st.subheader("See a comparison")
        st.write(
            "Compare MLR, SVM, GMM and LSTM on a **synthetic** corpus of five emotions and six voices, made here in "
            "seconds. It shows how the app works, and says nothing about real speech."
        )
        if st.button("Run the demo", type="primary", icon=":material/play_arrow:"):
            jobs.start(workspace, "demo", "Demo")
        st.page_link(PAGES["Corpora"].path, label="Or bring your own recordings", icon=PAGES["Corpora"].icon)

    if workspace.library:
        st.info(
            f"This is your private workspace in this browser. It holds {classroom.QUOTA_MB} MB, and is deleted "
            f"{classroom.EXPIRY_DAYS} days after your last visit. Jobs take turns, and may run for "
            f"{classroom.JOB_MINUTES} minutes."
        )
    else:
        st.subheader("Real speech to work with")
        *cards, teaching = st.columns(len(PUBLIC_CORPORA) + 1)
        for card, (key, public) in zip(cards, PUBLIC_CORPORA.items(), strict=True):
            with card.container(border=True, height="stretch"):
                st.markdown(f"**{public.name}**: {public.about}.")
                st.caption(f"{public.credit}. {public.licence}. About {public.megabytes} MB from zenodo.org.")
                if st.button(
                    f"Download {public.name}",
                    icon=":material/download:",
                    disabled=bool(workspace.corpora.find(public.name)),
                ):
                    jobs.start(workspace, "download", f"Download {public.name}", corpus=key)
        with teaching.container(border=True, height="stretch"):
            st.markdown("**Teaching?** Fetch all that the lesson plan needs, so that the hour needs no network.")
            st.caption(
                f"EmoDB, published to your class{''.join(f', and {each}' for each in models.starter_downloads())}."
            )
            if st.button("Get ready for class", icon=":material/school:"):
                jobs.start(workspace, "class", "Get ready for class")
    st.caption(DISCLAIMER)
