"""Get a recording from the browser. Nothing here stores it."""

import time
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from pages.widgets.display import guard
from ser_core.audio.decode import Recording, decode
from ser_core.errors import AudioError, SerError
from ser_core.limits import MAX_CLIP_SECONDS
from ser_core.model.stream import RECORD_SECONDS, Microphone
from ser_core.workspace import Workspace

_CONNECT_SECONDS = 8
_RAW_AUDIO = {"echoCancellation": False, "noiseSuppression": False, "autoGainControl": False}  # these flatten emotion
_DENIED = "Permission denied? Allow the microphone beside the address bar and reload, or upload a recording."


def simple_recorder(label: str, key: str) -> Recording | None:
    """The recorder that needs no WebRTC connection."""
    return decoded(st.audio_input(label, sample_rate=48_000, key=f"recorder-{key}"))


def decoded(upload: Any) -> Recording | None:
    with guard():
        try:
            return decode(upload.getvalue(), max_seconds=MAX_CLIP_SECONDS) if upload else None
        except AudioError as error:
            raise SerError(f"{upload.name}: {error}") from error
    return None


def stream(workspace: Workspace, microphone: Microphone, key: str, verb: str) -> bool:
    """Send the browser's microphone to `microphone` over WebRTC. True while it is on."""
    from streamlit_webrtc import WebRtcMode, create_audio_sink_track, webrtc_streamer

    address = urlsplit(st.context.url or "")
    if address.scheme == "http" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
        st.warning(
            "Browsers allow the microphone only over HTTPS or on localhost. Serve with `ser app "
            "--share`, or upload a recording."
        )
        return False
    context = webrtc_streamer(
        key=key,
        mode=WebRtcMode.SENDONLY,
        sink_audio_track=create_audio_sink_track(microphone.push, key=key),
        rtc_configuration={
            "iceServers": workspace.settings().get("ice_servers", [])
        },  # unset, it would call a public server
        media_stream_constraints={"audio": _RAW_AUDIO, "video": False},
        translations={
            "start": verb,
            "stop": "Stop",
            "select_device": "Choose microphone",
            "device_access_denied": _DENIED,
        },
        media_toggle_controls=False,
    )
    if context.state.signalling or context.state.playing:
        _watch_connection(microphone, time.monotonic())
    else:
        st.caption(f"If it does not start, reload the page. {_DENIED}")
    return context.state.playing


def record(workspace: Workspace) -> Recording | None:
    """The newest clip from WebRTC, the simple recorder or an upload."""
    microphone: Microphone = st.session_state.setdefault("microphone", Microphone())

    def take(key: str) -> None:
        st.session_state["clip"] = decoded(st.session_state[key])

    first, second, third = st.columns(3)
    with first:
        st.markdown("**Microphone**")
        if stream(workspace, microphone, "record", "Record"):
            st.session_state["clip"] = None
            _level_meter(microphone)
        elif microphone.heard:
            st.session_state["clip"] = microphone.recording()
            microphone.clear()
    second.audio_input(
        "**Simple recorder**, if that cannot connect", sample_rate=48_000, key="simple", on_change=take, args=["simple"]
    )
    third.file_uploader("**Or a file**", key="upload", on_change=take, args=["upload"])
    return st.session_state.get("clip")


@st.fragment(run_every=0.25)
def _level_meter(microphone: Microphone) -> None:
    with guard():
        kept = f", keeping the last {RECORD_SECONDS} s" if microphone.heard > RECORD_SECONDS else ""
        st.progress(microphone.level(), f"Recording: {microphone.heard:.0f} s{kept}")


@st.fragment(run_every=2)
def _watch_connection(microphone: Microphone, since: float) -> None:
    if time.monotonic() - max(since, microphone.last_arrival) > _CONNECT_SECONDS:
        st.warning(
            "No sound is arriving. WebRTC needs a network connection, even on one machine, and some networks block it. "
            "The simple recorder always works; a STUN or TURN server in the settings may help."
        )
