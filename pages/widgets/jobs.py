"""Start background jobs, and show their progress on every page."""

from typing import Any

import streamlit as st

from pages.widgets.display import guard, plain, show_error
from pages.widgets.sitemap import PAGES
from pages.widgets.stored import remember
from ser_core.workspace import Workspace
from ser_core.workspace.jobs import Job, Jobs

_POLL_SECONDS = 0.5
_SHOWN_ON = {
    **dict.fromkeys(["import", "download", "class"], ("corpus", "Corpora")),
    **dict.fromkeys(["demo", "compare", "investigate"], ("run", "Results")),
    "train": ("model", "Microphone"),
}


def start(workspace: Workspace, task: str, title: str, *, follow: bool = True, **arguments: Any) -> None:
    """If the user is still on this page when the job ends, its outcome opens by itself."""
    id = Jobs(workspace).start(task, title, **arguments)
    st.session_state["following"] = (id, st.context.url) if follow else None
    st.rerun()


def panel(workspace: Workspace) -> None:
    jobs = Jobs(workspace)
    listed = jobs.all()
    for job in listed:
        if job.status == "done" and st.session_state.get("following") == (job.id, st.context.url):
            _open(jobs, job)
        elif not job.active:
            _ended(jobs, job)
    if active := [job.id for job in listed if job.active]:
        _progress(jobs, active)


@st.fragment(run_every=_POLL_SECONDS)
def _progress(jobs: Jobs, ids: list[str]) -> None:
    with guard():
        active = [job for job in jobs.all() if job.active and job.id in ids]
        if len(active) < len(ids):
            st.rerun()
        for job in active:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.progress(job.fraction, plain(f"{job.title}: {job.step or 'Starting'}"))
                st.button("Cancel", key=f"cancel-{job.id}", on_click=jobs.cancel, args=[job.id])


def _ended(jobs: Jobs, job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if job.status == "done":
            st.success(plain(f"{job.title}: done."))
            if job.task in _SHOWN_ON and st.button("Open", key=f"open-{job.id}", type="primary"):
                _open(jobs, job)
        elif job.status == "failed":
            show_error(f"{job.title} failed: {job.outcome}")
        else:
            st.warning(
                plain(f"{job.title} was {job.status}. Start it again, and it continues from the features that it had.")
            )
        st.button("Dismiss", key=f"dismiss-{job.id}", on_click=jobs.dismiss, args=[job.id])


def _open(jobs: Jobs, job: Job) -> None:
    jobs.dismiss(job.id)
    if job.task in _SHOWN_ON:
        kind, destination = _SHOWN_ON[job.task]
        remember(kind, job.outcome)
        if kind == "corpus":
            st.session_state["corpora-tab"] = "Your corpora"
            st.session_state["imports"] = st.session_state.get("imports", 0) + 1
        st.switch_page(PAGES[destination].path)
