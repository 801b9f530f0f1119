import re
import zipfile

from playwright.sync_api import expect

from ser_core.corpus.labels import FIVE_EMOTIONS
from tests.browser.harness import User, chromium
from tests.forms import FORMS

NAMES = {"01": "Åke", "02": "Bea", "03": "Carl", "04": "Dóra", "05": "Emil", "06": "Fay"}


def import_it(user):
    return user.click("Import").sees("Train on this corpus", 60).settle()


def test_a_five_emotion_zip_from_finder(user, ravdess, tmp_path):
    clips = [clip for clip in ravdess.only(FIVE_EMOTIONS).clips if clip.speaker in NAMES]
    with zipfile.ZipFile(tmp_path / "My study.zip", "w") as archive:
        archive.writestr("My study/.DS_Store", b"junk")
        for number, clip in enumerate(clips):
            name = (
                "My "
                f"study/0{FIVE_EMOTIONS.index(clip.emotion)}_{clip.emotion.title()}/{NAMES[clip.speaker]} {number}.flac"
            )
            archive.writestr(name, clip.read())
            archive.writestr(f"__MACOSX/._{number}", b"junk")
    user.open("corpora").upload(tmp_path / "My study.zip").sees("Speaker: file name, word 1")
    user.press("Read the paths another way").choose("The speaker is", "not in the path").sees(
        "Speakers: unknown"
    ).shoot("reading")
    import_it(user.choose("The speaker is", "file name, word 1:"))
    assert re.search(rf"Clips\s+{len(clips)}\s+Emotions\s+5\s+Speakers\s+6", user.text())
    assert "Skipped" not in user.text()
    user.go("Train and compare").press("Fast").click("Train and compare").sees("Precision", 90).click(
        "Make this a model"
    ).sees("Or a file", 60)
    (tmp_path / "clip.m4a").write_bytes(FORMS["M4A"](clips[-1].samples()))
    user.upload(tmp_path / "clip.m4a")
    expect(user.page.get_by_test_id("stMetricValue")).to_have_text(clips[-1].emotion)
    user.choose("Compare with", "starter-lite").shoot("side-by-side")
    expect(user.page.get_by_test_id("stMetricValue")).to_have_count(2)
    (tmp_path / "silence.wav").write_bytes(FORMS["float"](0 * clips[0].samples()))
    user.upload(tmp_path / "silence.wav").sees("No speech heard")
    user.go("Corpora").press("Likely mislabelled").sees("heard as").shoot("mislabelled")


def test_unlabelled_clips_are_labelled_in_bulk(user, workspace, demo, tmp_path):
    paths = [tmp_path / f"New Recording {number}.m4a" for number in (11, 12, 21, 22)]
    for path, clip in zip(paths, demo.clips, strict=False):
        path.write_bytes(FORMS["M4A"](clip.samples()))
    import_it(user.open("corpora").upload(*paths).sees("4 files have no emotion"))
    user.fill("Name or speaker contains", "Recording 1").press("Choose all shown").choose("Set emotion", "sad").choose(
        "Set speaker", "<i>Zoë</i>"
    )
    expect(user.page.locator("audio")).to_have_count(2)
    user.shoot("grid").click("Apply to 2 clips")
    user.fill("Name or speaker contains", "Recording 2").choose("Set emotion", "[x](y) $a$").click("Apply to 2 clips")
    user.fill("Name or speaker contains", "22").click("Exclude")
    corpus = workspace.open_corpus(workspace.corpora.entries()[0])
    assert [(clip.emotion, clip.speaker) for clip in corpus.usable] == [("sad", "<i>Zoë</i>")] * 2 + [
        ("[x](y) $a$", None)
    ]
    user.press("Health").sees("Very few clips of [x](y) $a$").sees("<i>Zoë</i>").shoot("nasty-labels")
    assert len(zipfile.ZipFile(user.download("Export", tmp_path / "out.zip")).namelist()) == 5
    user.go("Train and compare").sees("only one clip of [x](y) $a$")


def test_recording_a_corpus_resumes_after_a_reload(playwright, server, workspace, emodb, sound_file):
    with chromium(playwright, sound_file(emodb.clips[:9], pause=0.1)) as browser:
        user = User(browser, server.url).open("corpora").tab("Record")
        user.fill("Speaker", "Anna").fill("Sentences", "Hello there.").click("Start recording").sees("Sound angry")
        user.record(1).sees("1 of 5").record(1.7).sees("2 of 5").shoot("record-corpus")
        user.open("corpora").tab("Record").sees("Sound neutral").click("Retake").sees("Sound happy").record(2.4).sees(
            "Sound neutral"
        )
        user.record(3.1).sees("3 of 5").record(3.8).sees("4 of 5").record(4.5).sees("All takes are saved").click(
            "Finish"
        )
    corpus = workspace.open_corpus(workspace.corpora.get("My voices"))
    assert (len(corpus.clips), corpus.emotions, corpus.speakers) == (5, list(FIVE_EMOTIONS), ["Anna"])
