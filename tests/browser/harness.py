"""Start the app and drive it in Chromium. Benchmarks use this too."""

import ctypes
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import warnings
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
CHROMIUM = os.environ.get("SER_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
_FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --use-fake-device-for-media-stream --disable-features=WebRtcHideLocalIpsWithMdns"
)
_NEW_NETWORK = 0x40000000
_SETUP = [
    "link set lo up",
    "link add near type veth peer name far",
    # An IPv6 address would turn up a second or two later, and Chromium drops its requests when the network changes.
    "link set near addrgenmode none",
    "link set far addrgenmode none",
    "addr add 192.0.2.1/24 dev near",
    "link set near up",
    "link set far up",
    "route add default dev near",
]
expect.set_options(timeout=30_000)


@contextmanager
def private_network():
    """A network namespace that leads nowhere: WebRTC skips loopback. Yields whether it could be made."""
    if sys.platform != "linux" or os.geteuid() or not shutil.which("ip"):
        yield False
        return
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as original:
        if libc.unshare(_NEW_NETWORK):
            yield False
            return
        for command in _SETUP:
            subprocess.run(["ip", *command.split()], check=True)
        yield True
        libc.setns(original.fileno(), _NEW_NETWORK)


class Server:
    """`streamlit run app.py`, or any other `command`, on a free loopback port."""

    def __init__(self, home, command=None, env=None, scheme="http", cwd=ROOT):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        command = command or [
            sys.executable,
            "-m",
            "streamlit",
            "run",
            "app.py",
            "--server.headless=true",
            "--server.port",
        ]
        self.url, self.log = f"{scheme}://localhost:{self.port}", Path(f"{home}-{self.port}.log")
        environment = os.environ | {"SER_HOME": str(home)} | (env or {})
        with self.log.open("w") as log:
            self.process = psutil.Popen([*command, str(self.port)], cwd=cwd, env=environment, stdout=log, stderr=log)
        deadline = time.monotonic() + 60
        while not self.sockets(socket.SOCK_STREAM, psutil.CONN_LISTEN):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.02)

    def sockets(self, kind, status=None):
        return [each for each in self.process.net_connections() if each.type == kind and status in (None, each.status)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in [*self.process.children(recursive=True), self.process]:
            with suppress(psutil.Error):
                process.kill()
        self.process.wait()


@contextmanager
def chromium(playwright, microphone=None, allow=True):
    """`microphone` is a WAV file that the fake device plays in a loop."""
    flags = [*_FLAGS.split(), "--use-fake-ui-for-media-stream" + ("" if allow else "=deny")]
    if microphone:
        flags.append(f"--use-file-for-fake-audio-capture={microphone}")
    browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
    try:
        yield browser
    finally:
        browser.close()


class User:
    """One person's browser profile."""

    def __init__(self, browser, url, width=1360, height=1100, scheme="light"):
        viewport = {"width": width, "height": height}
        self.context = browser.new_context(viewport=viewport, color_scheme=scheme, ignore_https_errors=True)
        self.page, self.url, self.hosts = self.context.new_page(), url, set()
        self.context.on("request", lambda request: self.hosts.update(re.findall(r"^https?://([^/:]+)", request.url)))

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        expect(self.page.locator("h1")).to_be_visible()
        return self.settle()

    def settle(self):
        """Wait for the script to finish. No page may show a traceback."""
        for _ in range(2):  # one run may start another
            self.page.wait_for_timeout(150)
            self.page.wait_for_selector('[data-testid=stApp][data-test-script-state="notRunning"]', timeout=60_000)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        expect(self.page.get_by_text(re.compile("unexpected|Failed to fetch"))).to_have_count(0, timeout=1000)
        return self

    def go(self, name):
        self.page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
        expect(self.page.locator("h1")).to_have_text("SER Studio" if name == "Home" else name)
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).filter(visible=True).first.click()
        return self.settle()

    def press(self, text):
        """Anything that shows exactly this text."""
        self.page.get_by_text(text, exact=True).filter(visible=True).first.click()
        return self.settle()

    def tab(self, name):
        return self.click(name, "tab")

    def fill(self, label, text):
        field = self.page.get_by_role("textbox", name=label).filter(visible=True).first
        field.fill(text)
        field.blur()
        return self.settle()

    def choose(self, label, option):
        field = self.page.get_by_role("combobox", name=re.compile(f"{re.escape(label)}$")).first
        field.click()
        field.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        field.blur()
        return self.settle()

    def upload(self, *paths, index=0):
        self.page.get_by_test_id("stFileUploaderDropzoneInput").nth(index).set_input_files(paths)
        self.page.wait_for_timeout(300)
        return self.settle()

    def record(self, seconds):
        """With the simple recorder. The fake microphone starts over each time, so takes differ only in length."""
        self.page.get_by_test_id("stAudioInput").get_by_role("button", name="Record", exact=True).click()
        self.page.wait_for_timeout(1000 * seconds)
        self.page.get_by_role("button", name="Stop recording").click()
        self.page.wait_for_timeout(500)
        return self.settle()

    def webrtc(self, button):
        self.page.frame_locator("iframe").first.get_by_role("button", name=button).click()

    def connect(self, tab, button, shown):
        """Start WebRTC on the Microphone page. A rare attempt never connects, and a person would reload."""
        self.tab(tab).webrtc(button)
        with suppress(AssertionError):
            return self.sees(shown, 20)
        warnings.warn("WebRTC did not connect at the first attempt", stacklevel=2)
        self.open("microphone").tab(tab).webrtc(button)
        return self.sees(shown)

    def download(self, name, path):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        started.value.save_as(path)
        return path

    def sees(self, text, timeout=30):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible(timeout=1000 * timeout)
        return self

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def shoot(self, name):
        """A screenshot, where SER_SCREENSHOTS names a folder."""
        if folder := os.environ.get("SER_SCREENSHOTS"):
            self.page.wait_for_timeout(700)
            self.page.screenshot(path=Path(folder, f"{name}.png"))
        return self
