import re

import pytest
from playwright.sync_api import expect

import ser_core
from pages.widgets.sitemap import PAGES
from ser_core.figures.sound import VIEWS
from ser_core.teaching.syllabus import LESSONS
from tests.browser.harness import User, chromium


def nudge(user, label, key):
    user.page.get_by_role("slider", name=label).first.press(key)
    user.page.wait_for_timeout(300)
    return user.settle()


def figures(user):
    return user.page.evaluate(
        "JSON.stringify([...document.querySelectorAll('.js-plotly-plot')].map(p => [p.data, p.layout.shapes]))"
    )


def test_every_control_of_every_lesson(user):
    user.open("learn").click("Make the demo corpus").sees("samples become a vector", 60)
    for number, lesson in enumerate(LESSONS.values()):
        user.choose("Lesson", lesson.title).sees(lesson.text[:40])
        expect(user.page.locator(".js-plotly-plot").first).to_be_visible()
        user.shoot(f"lesson-{number}")
        for control in lesson.controls:
            before = figures(user)
            nudge(user, control.label, "End")
            for _ in range(50):
                if figures(user) != before:
                    break
                user.page.wait_for_timeout(100)
            assert figures(user) != before, (lesson.title, control.label)


def test_explore_playground_and_game(user, workspace, demo):
    workspace.save_corpus(demo)
    workspace.save_run(ser_core.evaluate(demo, "mfcc"), "run")
    user.open("explore")
    for view in VIEWS:
        user.press(view).shoot(f"explore-{view}")
        expect(user.page.locator(".js-plotly-plot")).to_have_count(6)
    user.tab("Map").sees("Click one to hear it").page.locator(".scatterlayer .point").last.click(force=True)
    expect(user.page.locator("audio")).to_have_count(1)
    user.shoot("map").tab("Spread of a feature").sees("semitones")

    user.go("Learn").tab("Playground").choose("Model", "starter-lite").sees("Changed")
    before = figures(user)
    for label in ("Pitch", "Noise", "Room"):
        nudge(user, label, "ArrowRight")
    assert figures(user.shoot("playground")) != before
    user.tab("Listening game")
    for number in range(1, 11):
        user.sees(f"Clip {number} of 10").click("sad")
    user.sees("You: 2 of 10").sees(re.compile(r"The model: \d+ of 10")).shoot("game")

    user.go("Results").page.locator(".scatterlayer .point").first.click(force=True)
    user.sees("clips of angry were taken for angry")


@pytest.mark.parametrize(
    ("scheme", "width", "filled"),
    [("light", 390, True), ("dark", 390, True), ("dark", 1280, True), ("light", 1280, False)],
)
def test_every_page_stands_alone_and_fits(playwright, server, workspace, demo, scheme, width, filled):
    if filled:
        workspace.save_corpus(demo)
        workspace.save_run(ser_core.evaluate(demo, "mfcc", ["svm", "mlr"]), "run")
    with chromium(playwright) as browser:
        user = User(browser, server.url, width, 1100, scheme)
        for link in PAGES.values():
            path = link.path.removeprefix("pages/").removesuffix(".py").replace("app", "")
            user.open(path).shoot(f"{scheme}-{width}-{path}")
            expect(user.page.get_by_test_id("stAlertContentError")).to_have_count(0)
            assert user.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
        assert user.hosts == {"localhost"}
