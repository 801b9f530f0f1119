import re
import shutil
import socket

import psutil
from playwright.sync_api import expect

import ser_core
from ser_core.workspace.jobs import Jobs
from tests.browser.harness import Server, User, chromium


def test_upload_compare_and_speak(playwright, webrtc, server, workspace, data, emodb, sound_file, tmp_path):
    clip = next(clip for clip in emodb.clips if clip.file == "03a01Wa.wav")
    with chromium(playwright, sound_file([clip], pause=4)) as browser:
        user = User(browser, server.url).open().shoot("home").go("Corpora")
        user.upload(shutil.make_archive(tmp_path / "emodb", "zip", data / "emodb"))
        user.sees("File names follow EmoDB").shoot("import").click("Import").sees("Clips per speaker", 60)
        user.settle().shoot("corpus")
        assert re.search(r"Clips\s+535\s+Emotions\s+7\s+Speakers\s+10", user.text())

        user.go("Train and compare").shoot("train").click("Train and compare")
        expect(user.page.get_by_role("progressbar")).to_be_visible()
        user.go("Models").open("results")  # the job outlives a page change and a reload
        user.sees(re.compile("Extracting|Training")).shoot("progress").sees("done.", 180).click("Open")
        for name in ("mlr", "gmm", "lstm", "svm"):
            user.choose("Setting", f"{name} on mfcc+ms").sees("Precision").sees("Recognition")
        user.shoot("results").press("Percentages").choose("True emotion", "happy").choose("Predicted as", "angry")
        user.sees("clips of happy were taken for angry")
        expect(user.page.locator("audio").first).to_be_attached()
        user.tab("Comparison").sees("points above").shoot("comparison").tab("Speakers").sees("female")
        user.tab("Take it away").sees("ser evaluate emodb")
        assert "Is the difference real?" in user.download("HTML report", tmp_path / "report.html").read_text()

        user.tab("Confusion matrix").click("Make this a model").sees("Simple recorder", 60)
        assert not server.sockets(socket.SOCK_DGRAM)
        user.connect("Record", "Record", "Recording: ").sees(re.compile(r"Recording: [56] s")).shoot("recording")
        assert server.sockets(socket.SOCK_DGRAM)
        user.webrtc("Stop")
        user.sees("Sounds").shoot("microphone")
        [from_file] = ser_core.predict("svm on mfcc+ms, emodb", clip.path, workspace=workspace)
        expect(user.page.get_by_test_id("stMetricValue")).to_have_text(from_file.prediction.emotion)
        assert from_file.prediction.emotion == "angry"
        user.page.wait_for_timeout(1500)
        assert not server.sockets(socket.SOCK_DGRAM)
        assert {each.laddr.ip for each in server.sockets(socket.SOCK_STREAM, psutil.CONN_LISTEN)} == {"127.0.0.1"}
        assert user.hosts == {"localhost"}


def test_demo_takes_one_click_and_things_survive_a_restart(playwright, workspace, tmp_path):
    with chromium(playwright) as browser:
        with Server(workspace.root) as server:
            user = (
                User(browser, server.url, scheme="dark")
                .open("results")
                .sees("No results yet")
                .click("Go to Home", "link")
            )
            user.click("Run the demo").sees("Precision", 120).sees("The corpus is synthetic").shoot("demo-dark")
            user.tab("Why is it wrong?").choose("Setting", "mlr").click("Investigate").sees(
                "Which features matter", 60
            ).shoot("why-dark")
            user.click("Make this a model").sees("no judge of real ones", 60)
        with Server(workspace.root) as server:
            user = User(browser, server.url).open("models").sees("mlr on mfcc+ms, Demo").shoot("models")
            saved = user.download("Download", tmp_path / "mine.ser")
            user.click("Rename").fill("New name", "<b>**x**</b> :red[y]").click("Save name").sees("<b>**x**</b>")
            user.click("Delete").click("Delete this model").sees("no models of your own")
            (tmp_path / "bad.ser").write_bytes(saved.read_bytes()[:-40])
            user.upload(tmp_path / "bad.ser").sees("bad.ser is not a whole")
            user.upload(saved).sees("mine")
            user.go("Results").click("Delete").click("Delete this run").sees("No results yet")
            user.go("Corpora").click("Delete").click("Delete this corpus").sees("No corpus yet")
    assert [entry.name for entry in workspace.models.entries()] == ["mine"]
    assert not list((workspace.root / "audio").iterdir())


def test_a_job_can_be_cancelled_and_a_paper_reproduced(user, workspace, demo):
    workspace.save_corpus(demo)
    user.open("train").press("Reproduce a paper").click("Reproduce Kerkeni").sees(re.compile("Extracting|Training"))
    user.click("Cancel").sees("was cancelled")
    assert [job.status for job in Jobs(workspace).all()] == ["cancelled"]
    user.click("Dismiss").open("train").press("More options").choose("Testing", "Test on another corpus").sees(
        "needs a second corpus"
    )
    user.choose("Testing", "leave one speaker out").press("Plugin parameters").sees("svm.gamma").shoot("options")
    user.press("Reproduce a paper").click("Reproduce Utane").sees("Where we differ", 120).sees("74.37").shoot("paper")
