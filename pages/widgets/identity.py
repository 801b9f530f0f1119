"""Whose workspace this browser gets."""

import streamlit as st
from streamlit import net_util

from ser_core.workspace import Workspace, classroom

_COOKIE = "ser_studio"

# Streamlit asks an outside host for this machine's address when another site's page calls it.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def is_shared() -> bool:
    return classroom.is_shared(st.get_option("server.address"), st.context.headers)


def current_workspace() -> Workspace:
    """The owner's on this machine. On a shared app, the one that this browser's cookie stands for."""
    home = Workspace()
    if not is_shared():
        return home
    offered, cookie = st.query_params.pop("teacher", None), st.context.cookies.get(_COOKIE)
    if classroom.is_teacher(home, offered):
        st.session_state["token"] = offered
    token = st.session_state.setdefault("token", cookie if classroom.is_token(cookie) else classroom.new_token())
    secure = "; Secure" if (st.context.url or "").startswith("https:") else ""
    script = (
        f'document.cookie = "{_COOKIE}={token}; Path=/; Max-Age={classroom.EXPIRY_DAYS * 86400}; SameSite=Lax{secure}"'
    )
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    return classroom.workspace_for(home, str(token))
