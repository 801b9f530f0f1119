import re

from playwright.sync_api import expect

from tests.browser.harness import User, chromium


def clips_of(emodb, *files):
    return [clip for file in files for clip in emodb.clips if clip.file == f"{file}.wav"]


def test_live_emotion_changes_with_the_voice(playwright, webrtc, server, workspace, emodb, sound_file, weights):
    weights("whisper-small")
    with chromium(playwright, sound_file(clips_of(emodb, "03b01Wa", "03b02Tb"), pause=1.5)) as browser:
        user = User(browser, server.url).open("microphone").connect("Live", "Listen", "Level, after")
        for expected in ("angry", "sad", "no speech"):
            expect(user.page.get_by_test_id("stMetricValue")).to_have_text(expected, timeout=40_000)
        user.shoot("live")
    assert workspace.used_bytes() == 0


def test_a_denied_microphone_is_explained(playwright, server):
    with chromium(playwright, allow=False) as browser:
        user = User(browser, server.url).open("microphone")
        user.webrtc("Record")
        expect(user.page.frame_locator("iframe").first.get_by_text("denied")).to_be_visible()
        user.sees("Allow the microphone").sees("Simple recorder").shoot("denied")


def test_try_adapt_and_correct(playwright, server, workspace, emodb, sound_file, weights):
    weights("whisper-small")
    with chromium(playwright, sound_file(clips_of(emodb, "03b01Wa"), pause=0.1)) as browser:
        user = User(browser, server.url).open().sees("knows angry, disgust").record(2.5)
        expect(user.page.get_by_test_id("stMetricValue")).to_have_text("angry")
        user.shoot("home-voice").go("Microphone").tab("Adapt to my voice")
        for take in (1, 2, 3):
            user.record(0.6 + 0.7 * take).sees(f"{take} of 12 takes")
        user.shoot("adapt").click("Save my model").sees(re.compile(r"UAR went from \d+% before"))
        user.tab("Record").record(3.5).sees("Sounds").choose("That was wrong, it was…", "surprise").click(
            "Add this take"
        )
        expect(user.page.get_by_test_id("stMetricValue")).to_have_text("surprise")
    assert [(entry.name, entry.summary["takes"]) for entry in workspace.models.entries()] == [("starter, my voice", 4)]


def test_timeline_and_batch(user, emodb, sound_file, tmp_path):
    (tmp_path / "notes.wav").write_text("not sound")
    user.open("microphone").choose("Model", "starter-lite").tab("Files and timelines")
    user.sees("Recordings of any length")
    user.upload(sound_file(emodb.clips[:8], pause=2), tmp_path / "notes.wav").sees("not readable as audio").sees(
        "Sounds"
    ).shoot("timeline")
    assert len(user.download("Download as CSV", tmp_path / "out.csv").read_text().splitlines()) == 1 + 2 + 8
