"""Live listening in Chromium with `starter`: updates a second, delay, and memory. The argument is minutes.

WebRTC needs a network interface, so this makes its own namespace, as the browser tests do (Linux, root).
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.common import DATA, tree_megabytes
from ser_core.audio import RATE
from ser_core.audio.decode import decode
from ser_core.audio.encode import encode
from tests.browser.harness import Server, User, chromium, private_network

# Notes when sound starts at the browser's microphone, and each redraw of the level meter, which ends an update.
_WATCH = """async () => {
    const raw = {echoCancellation: false, noiseSuppression: false, autoGainControl: false};
    const context = new AudioContext(), analyser = context.createAnalyser(), block = new Float32Array(512);
    context.createMediaStreamSource(await navigator.mediaDevices.getUserMedia({audio: raw})).connect(analyser);
    window.log = {updates: [], delays: []};
    let quietSince = Infinity, onset = null, shown = '';
    setInterval(() => {
        const now = performance.now(), bar = document.querySelector('[data-testid=stProgress]');
        analyser.getFloatTimeDomainData(block);
        if (Math.max(...block) < 0.02) quietSince = Math.min(quietSince, now);
        else { if (now - quietSince > 1000) onset = now; quietSince = Infinity }
        if (!bar || bar.textContent === shown) return;
        shown = bar.textContent; log.updates.push(now);
        const level = +bar.querySelector('[role=progressbar]').getAttribute('aria-valuenow');
        if (onset && level > 15) { log.delays.push(now - onset); onset = null }
    }, 10) }"""


def main(minutes: float) -> None:
    clips = [decode(file.read_bytes()).samples for file in sorted((DATA / "emodb").iterdir())[::25]]
    with tempfile.TemporaryDirectory() as folder, private_network(), sync_playwright() as playwright:
        sound = Path(folder, "speech.wav")
        sound.write_bytes(encode(np.concatenate([np.pad(clip, (0, 3 * RATE // 2)) for clip in clips]), rate=48_000))
        with Server(Path(folder, "home")) as server, chromium(playwright, sound) as browser:
            user = User(browser, server.url).open("microphone").tab("Live")
            user.webrtc("Listen")
            user.sees("Level, after").page.wait_for_timeout(8000)
            user.page.evaluate(_WATCH)
            memory = []
            for _ in range(10):
                user.page.wait_for_timeout(6000 * minutes)
                memory.append(round(tree_megabytes(server.process.pid)))
            log = user.page.evaluate("log")
    gaps, delays = np.diff(log["updates"]), log["delays"]
    print(f"{1000 / gaps.mean():.1f} updates a second; 95% of gaps under {np.percentile(gaps, 95):.0f} ms")
    print(
        f"sound to screen: median {np.median(delays):.0f} ms, 95% under "
        f"{np.percentile(delays, 95):.0f} ms ({len(delays)} onsets)"
    )
    print(f"server memory in MB over {minutes:g} minutes: {memory}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)
