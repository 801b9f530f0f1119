"""The examples in the docs run, in order, beside a corpus named `recordings` and a clip named `clip.wav`."""

import re
import shlex
import shutil

import pytest

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console") or blocks(page, "python")], ids=lambda page: page.name
)
def test_examples(page, ser, demo_folder, tmp_path, monkeypatch):
    shutil.copytree(demo_folder, tmp_path / "recordings")
    shutil.copy(demo_folder / "speaker1/sad/take1.wav", tmp_path / "clip.wav")
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        for command in re.findall(r"^\$ ser (.*)", block, re.MULTILINE):
            assert ser(*shlex.split(command))
    names = {"__name__": __name__}
    for block in blocks(page, "python"):
        exec(block, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
