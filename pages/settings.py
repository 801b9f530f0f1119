"""Plugins and settings: what is installed, the cache, and the owner's connections."""

import streamlit as st

from pages.widgets.display import plain, show_error, table
from pages.widgets.layout import page
from ser_core.errors import SerError
from ser_core.figures.table import Table
from ser_core.plugin.registry import CLASSIFIERS, EXTRACTORS

with page(
    "Plugins and settings", "Extractors and classifiers are plugins: install one with pip, and restart the app."
) as workspace:
    plugins = [*EXTRACTORS.describe(), *CLASSIFIERS.describe()]
    for failed in filter(None, (plugin.error for plugin in plugins)):
        show_error(failed)
    rows = [[plugin.name, plugin.kind, plugin.summary or "Failed to load", plugin.distribution] for plugin in plugins]
    table(Table("Installed plugins", ["Name", "Kind", "What it is", "From"], rows))
    st.subheader("Storage")
    if workspace.quota:
        st.write(f"You have used {workspace.used_bytes() / 2**20:.1f} of {workspace.quota // 2**20} MB.")
        st.stop()
    st.write(
        plain(
            f"Everything is kept in {workspace.root}. The feature cache takes "
            f"{workspace.cache.size() / 2**20:,.1f} MB, and is safe to clear."
        )
    )
    if st.button("Clear the cache"):
        workspace.cache.clear()
        st.rerun()

    st.subheader("Connections")
    settings = workspace.settings()
    server = (settings.get("ice_servers") or [{}])[0]
    with st.form("connections"):
        scheduler = st.text_input("Dask scheduler", settings.get("scheduler", ""), placeholder="tcp://HOST:8786")
        st.caption("Left empty, jobs run on this machine. A cluster receives the audio, so it must be trusted.")
        wide, middle, right = st.columns([2, 1, 1])
        urls = (
            wide.text_input(
                "STUN and TURN servers", " ".join(server.get("urls", [])), placeholder="stun:HOST:3478 turn:HOST:3478"
            )
            .replace(",", " ")
            .split()
        )
        login = {
            "username": middle.text_input("TURN user", server.get("username", "")),
            "credential": right.text_input("TURN password", server.get("credential", ""), type="password"),
        }
        st.caption(
            "Left empty, the microphone contacts no outside host. Every visitor's browser receives these values."
        )
        if st.form_submit_button("Save"):
            if wrong := [url for url in urls if not url.startswith(("stun:", "stuns:", "turn:", "turns:"))]:
                raise SerError(f"{wrong[0]} must begin with stun: or turn:")
            workspace.change_settings(
                scheduler=scheduler.strip(), ice_servers=[{"urls": urls, **login}] if urls else []
            )
            st.success("Saved.")
