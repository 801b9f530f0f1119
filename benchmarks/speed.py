"""Time every feature through page, command line and API, on a small corpus and a large one. Slowest first.

Steps run in order on one workspace per corpus, so each meets the cache as a user's would.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

import ser_core
from benchmarks.common import DATA, SER, measure, seconds_of
from pages.widgets.sitemap import PAGES
from ser_core.audio import RATE
from ser_core.audio.decode import Recording
from ser_core.audio.encode import encode
from ser_core.corpus.export import export_bytes
from ser_core.corpus.health import check_health
from ser_core.figures.report import html_report
from ser_core.figures.sound import VIEWS
from ser_core.teaching.syllabus import LESSONS
from tests.browser.harness import Server, User, chromium

_READING_SECONDS = 4  # a person looks at a page before the next click, and the app uses that time
Timing = tuple[float, str]
_TABS = {
    "Corpora": ["Listen and label", "Likely mislabelled", "Health", "Import", "Record"],
    "Train and compare": ["Fast", "Most accurate"],
    "Results": ["Percentages", "Comparison", "Speakers", "Why is it wrong?", "Take it away"],
    "Microphone": ["Live", "Files and timelines", "Adapt to my voice"],
    "Explore": [*VIEWS[1:], "Map", "Spread of a feature"],
    "Learn": ["Playground", "Listening game", "Lessons"],
}
# Resolves with the milliseconds from the next click or key to the end of the script run that it starts.
_STOPWATCH = """() => { window.lap = new Promise(resolve => {
    const app = document.querySelector('[data-testid=stApp]'); let start, ran;
    for (const kind of ['pointerdown', 'keydown'])
        document.addEventListener(kind, () => { if (!ran) start = performance.now() }, true);
    new MutationObserver(() => {
        if (app.dataset.testScriptState === 'notRunning') { if (ran) resolve(performance.now() - start) }
        else ran = !!start;
    }).observe(app, {attributes: true}) }) }"""


def commands(corpus: Path, home: Path) -> Iterator[Timing]:
    model, clip = home / "model.ser", next(corpus.iterdir())
    steps: dict[str, list[object]] = {
        "--help": ["--help"],
        "plugins": ["plugins"],
        "inspect and store": ["inspect", corpus, "--save", "corpus"],
        "extract mfcc+ms": ["extract", "corpus", "--features", "mfcc+ms", "--output", home / "features.csv"],
        "evaluate the four": ["evaluate", "corpus", "--save", "run"],
        "evaluate svm again": ["evaluate", "corpus", "--classifiers", "svm"],
        "train svm": ["train", "corpus", "--output", model],
        "predict one clip": ["predict", model, clip],
        "predict one clip, starter": ["predict", "starter", clip],
        "predict the folder": ["predict", model, corpus],
    }
    for name, arguments in steps.items():
        measured = measure(SER, *arguments, home=home)
        yield measured.seconds, f"ser {name} ({measured.megabytes:,.0f} MB)"


def calls(home: Path) -> Iterator[Timing]:
    workspace = ser_core.Workspace(home)
    corpus, run = ser_core.open_corpus("corpus", workspace=workspace), workspace.open_run(workspace.runs.get("run"))
    sound = np.concatenate([clip.samples() for clip in corpus.clips[:4]])
    takes = replace(corpus, clips=corpus.clips[:12])
    steps: dict[str, Callable[[], object]] = {
        "open a stored corpus": lambda: ser_core.open_corpus("corpus", workspace=workspace),
        "extract, cached": lambda: ser_core.extract(corpus, "mfcc+ms", workspace=workspace),
        "health": lambda: check_health(corpus),
        "export": lambda: export_bytes(corpus),
        "report": lambda: html_report(run, "run"),
        "adapt starter, 12 takes": lambda: ser_core.adapt("starter", takes, workspace=workspace),
    }
    for name, step in steps.items():
        yield seconds_of(step, 3), f"API {name}"
    for source in (home / "model.ser", "starter-lite", "starter"):
        model = ser_core.open_model(source)
        yield seconds_of(partial(model.predict, Recording(sound[: 3 * RATE])), 21), f"API 3 s clip, {Path(source).name}"


def pages(home: Path) -> Iterator[Timing]:
    with sync_playwright() as playwright, chromium(playwright) as browser:
        user, started = User(browser, ""), time.perf_counter()
        with Server(home) as server:
            user.page.goto(server.url)
            user.page.get_by_role("button", name="Run the demo").wait_for()
            yield time.perf_counter() - started, "page: first, from starting the server"
            time.sleep(_READING_SECONDS)

            def lap(action: Callable[..., object], *arguments: Any) -> float:
                user.settle().page.evaluate(_STOPWATCH)
                action(*arguments)
                return user.page.evaluate("window.lap") / 1000

            for name in list(PAGES)[1:]:
                yield lap(user.go, name), f"page: {name}"
                time.sleep(_READING_SECONDS)
                for text in _TABS.get(name, []):
                    yield lap(user.press, text), f"page: {name}, {text}"
            user.go("Learn")
            for lesson in reversed(LESSONS.values()):
                yield lap(user.choose, "Lesson", lesson.title), f"lesson: {lesson.title}, opening"
                yield lap(user.page.get_by_role("slider").first.press, "End"), f"lesson: {lesson.title}, control"


def hour() -> Iterator[Timing]:
    clips = ser_core.open_corpus(DATA / "emodb").clips
    with tempfile.TemporaryDirectory() as folder:
        sound = np.resize(np.concatenate([np.pad(clip.samples(), RATE) for clip in clips]), 3600 * RATE)
        (path := Path(folder, "hour.flac")).write_bytes(encode(sound, container="flac", codec="flac"))
        measured = measure(SER, "predict", "starter", path, "--timeline")
    yield measured.seconds, f"ser predict starter --timeline, one hour ({measured.megabytes:,.0f} MB)"


def main(names: list[str]) -> None:
    timings = [] if names else list(hour())
    for name in names or ["emodb", "cremad"]:
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder, "home")
            timings += [
                (seconds, f"{name}: {what}")
                for seconds, what in chain(commands(DATA / name, home), calls(home), pages(home))
            ]
    for seconds, what in sorted(timings, reverse=True):
        print(f"{seconds:9.3f} s  {what}")


if __name__ == "__main__":
    main(sys.argv[1:])
