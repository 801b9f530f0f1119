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
from ser_core.audio.prepare import prepare
from tests.browser.harness import Server, User, chromium, private_network

# Notes when sound starts, on the very stream that WebRTC sends: a second one would play the file from its start.
_TAP = """{
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async constraints => {
        const stream = await open(constraints);
        const context = new AudioContext(), analyser = context.createAnalyser(), block = new Float32Array(512);
        analyser.fftSize = block.length;
        context.createMediaStreamSource(stream).connect(analyser);
        let lastSound = Date.now();
        setInterval(() => {
            analyser.getFloatTimeDomainData(block);
            if (Math.max(...block) < 0.01) return;
            if (Date.now() - lastSound > 1000) top.onset = Date.now();
            lastSound = Date.now();
        }, 5);
        return stream } }"""
# Notes each redraw of the level meter, which ends an update, and the first after an onset that shows sound.
_WATCH = """() => {
    window.log = {updates: [], delays: []};
    window.onset = null;
    let shown = '';
    setInterval(() => {
        const now = Date.now(), bar = document.querySelector('[data-testid=stProgress]');
        if (!bar || bar.textContent === shown) return;
        shown = bar.textContent; log.updates.push(now);
        const level = +bar.querySelector('[role=progressbar]').getAttribute('aria-valuenow');
        if (onset && level > 15) { log.delays.push(now - onset); onset = null }
    }, 10) }"""


def main(minutes: float) -> None:
    clips = [prepare(decode(file.read_bytes()).samples) for file in sorted((DATA / "emodb").iterdir())[::25]]
    with tempfile.TemporaryDirectory() as folder, private_network(), sync_playwright() as playwright:
        sound = Path(folder, "speech.wav")
        sound.write_bytes(encode(np.concatenate([np.pad(clip, (0, 3 * RATE // 2)) for clip in clips]), rate=48_000))
        with Server(Path(folder, "home")) as server, chromium(playwright, sound) as browser:
            user = User(browser, server.url)
            user.context.add_init_script(_TAP)
            user.open("microphone").connect("Live", "Listen", "Level, after").page.wait_for_timeout(8000)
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
        f"{np.percentile(delays, 95):.0f} ms, at most {max(delays)} ms ({len(delays)} onsets)"
    )
    print(f"server memory in MB over {minutes:g} minutes: {memory}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)
