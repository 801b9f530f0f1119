import re
import sys
from dataclasses import replace
from pathlib import Path

from pages.widgets.sitemap import PAGES
from tests.browser.harness import Server, User, chromium

SHARE = [
    str(Path(sys.executable).with_name("ser")),
    "app",
    "--share",
    "--listen",
    "127.0.0.1",
    "--host",
    "localhost",
    "--port",
]


def test_visitors_are_private_and_only_the_secret_teaches(playwright, workspace, demo, tmp_path):
    workspace.save_corpus(replace(demo, name="Exam answers"))
    workspace.save_corpus(replace(demo, name="For the class"))
    (clip := tmp_path / "sad_secret.wav").write_bytes(demo.clips[0].read())
    with Server(workspace.root, SHARE, scheme="https") as server, chromium(playwright) as browser:
        teacher, anna, ben = (User(browser, server.url) for _ in range(3))
        teacher.open(re.search(r"\?teacher=\w+", server.log.read_text())[0]).sees("You are the teacher")
        assert "teacher" not in teacher.page.url
        teacher.open("corpora").sees("You are the teacher").press("Published").shoot("teacher")

        anna.open("corpora").tab("Import").upload(clip).fill("Name", "Diary of Anna")
        assert "Folder on this machine" not in anna.text()
        anna.click("Import").sees("Train on this corpus", 60)

        def corpora(user):
            user.open("corpora").page.get_by_role("combobox").first.click()
            user.page.get_by_role("option").first.wait_for()
            return user.page.get_by_role("option").all_inner_texts()

        assert corpora(anna) == ["Diary of Anna", "For the class (from the teacher)"]
        ben.open("?teacher=" + "0" * 48).sees("Your private workspace").shoot("visitor")
        assert corpora(ben) == ["For the class (from the teacher)"]
        assert corpora(teacher) == ["For the class", "Exam answers"]
        ben.open("train").press("Fast").click("Train and compare").sees("Precision", 90).tab("Take it away")
        assert str(tmp_path) not in ben.text()
        anna.open("results").sees("No results yet")
        for name in PAGES:
            assert not re.search(rf"{re.escape(str(tmp_path))}|Diary|Exam|Dask", ben.go(name).text())


def test_a_proxy_makes_everyone_a_visitor(user, workspace, demo):
    workspace.save_corpus(demo)
    user.context.set_extra_http_headers({"X-Forwarded-For": "127.0.0.1"})
    user.open("corpora").sees("Your private workspace").tab("Your corpora").sees("No corpus yet")
