import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from ser_core.audio.encode import encode
from tests.browser.harness import CHROMIUM, Server, User, chromium, private_network
from tests.conftest import unavailable


@pytest.fixture(scope="module")
def own_network():
    with private_network() as made:
        yield made


@pytest.fixture
def webrtc(own_network):
    if not own_network:
        unavailable("WebRTC tests make a network namespace, which needs Linux, root and iproute2")


@pytest.fixture(scope="module")
def playwright(own_network):
    if not CHROMIUM:
        unavailable("Chromium is not on PATH; set SER_CHROMIUM")
    with sync_playwright() as started:
        yield started


@pytest.fixture
def server(playwright, workspace):
    with Server(workspace.root) as started:
        yield started
    assert "a page failed" not in started.log.read_text(), started.log.read_text()


@pytest.fixture
def user(playwright, server):
    with chromium(playwright) as browser:
        yield User(browser, server.url)


@pytest.fixture
def sound_file(tmp_path):
    """Makes a WAV of clips with pauses between them, for the fake microphone."""

    def make(clips, pause=0.5):
        parts = [
            np.pad(0.6 * samples / np.abs(samples).max(), int(8000 * pause))
            for samples in (clip.samples() for clip in clips)
        ]
        (path := tmp_path / "microphone.wav").write_bytes(encode(np.concatenate(parts), rate=48_000))
        return path

    return make
