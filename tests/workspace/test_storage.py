import errno
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import ser_core
from ser_core.corpus.build import edit_clips
from ser_core.errors import SerError
from ser_core.workspace import Workspace, classroom

RELEASED = sorted(Path(__file__).with_name("released").iterdir())


def stored_files(workspace):
    return {path.name for folder in ("audio", "data") for path in (workspace.root / folder).glob("*")}


def test_a_run_keeps_its_corpus_as_it_was(workspace, demo):
    entry = workspace.save_corpus(demo)
    run = ser_core.evaluate(demo.name, "mfcc", workspace=workspace)
    saved = workspace.save_run(run, "first")
    workspace.save_corpus(edit_clips(demo, [demo.clips[0].id], emotion="proud"), replacing=entry.id)
    workspace.delete(workspace.corpora, entry.id)
    again = Workspace(workspace.root).open_run(saved)
    assert again.corpus.fingerprint == demo.fingerprint
    assert np.array_equal(again.results[0].probabilities, run.results[0].probabilities)
    assert again.tested[0].read() == run.tested[0].read()
    workspace.delete(workspace.runs, saved.id)
    assert not stored_files(workspace)


def test_names_are_text_and_stay_distinct(workspace, demo):
    model = ser_core.train(demo, "mfcc")
    first, second = (workspace.save_model(model, "../../x") for _ in range(2))
    assert (first.name, second.name) == ("../../x", "../../x (2)")
    with pytest.raises(SerError, match="already named"):
        workspace.models.rename(second.id, first.name)


@pytest.mark.parametrize("failing", [1, 2])
def test_a_full_disk_loses_nothing(workspace, demo, monkeypatch, failing):
    kept = workspace.save_corpus(demo.only(["sad", "happy"]))
    before, calls = stored_files(workspace), iter(range(1, 9))

    def fsync(descriptor):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(SerError, match="No space left"):
        workspace.save_corpus(demo, replacing=kept.id)
    assert stored_files(workspace) == before
    assert workspace.corpora.entries() == [kept]


def test_a_newer_format_is_refused_and_left_whole(workspace, demo):
    entry, other = workspace.save_corpus(demo), workspace.save_model(ser_core.train(demo, "mfcc"), "m")
    card = workspace.root / "corpora" / f"{entry.id}.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | {"format": 99}))
    with pytest.raises(SerError, match="upgrade SER Studio"):
        ser_core.open_corpus(demo.name, workspace=workspace)
    workspace.delete(workspace.models, other.id)
    assert {clip.audio for clip in demo.clips} <= stored_files(workspace)


@pytest.mark.parametrize("release", RELEASED, ids=lambda path: path.name)
def test_released_workspaces_open_with_the_same_predictions(release, tmp_path):
    workspace, expected = (
        Workspace(shutil.copytree(release, tmp_path / "old")),
        json.loads((release / "expected.json").read_text()),
    )
    corpus, run = workspace.open_corpus(workspace.corpora.entries()[0]), workspace.open_run(workspace.runs.entries()[0])
    assert corpus.fingerprint == expected["fingerprint"]
    assert [run.score(result).uar for result in run.results] == pytest.approx(expected["uar"])
    assert {entry.name for entry in workspace.models.entries()} == set(expected["probabilities"])
    for name, rows in expected["probabilities"].items():
        answers = ser_core.predict(name, [clip.path for clip in corpus.clips], workspace=workspace)
        assert np.allclose([list(answer.prediction.probabilities.values()) for answer in answers], rows, atol=2e-3)


def test_visitors_see_only_their_own_and_the_published(workspace, demo):
    public, private = workspace.save_corpus(demo.only(["sad", "happy"])), workspace.save_corpus(demo)
    workspace.corpora.update(public.id, published=True)
    anna, ben = (classroom.workspace_for(workspace, classroom.new_token()) for _ in range(2))
    anna.save_run(ser_core.evaluate(public.name, "mfcc", workspace=anna), "mine")
    assert anna.open_run(anna.runs.get("mine")).tested[0].read()
    assert ([entry.id for entry in ben.corpora.entries()], ben.runs.entries()) == ([public.id], [])
    for forbidden in (
        lambda: ben.corpora.get(private.id),
        lambda: ben.delete(ben.corpora, public.id),
        lambda: ben.change_settings(scheduler="x"),
    ):
        with pytest.raises(SerError):
            forbidden()
    ben.quota = 1000
    with pytest.raises(SerError, match="quota"):
        ben.save_corpus(demo)
    os.utime(anna.root, (0, 0))
    classroom.expire_visitors(workspace)
    assert (anna.root.exists(), ben.root.exists()) == (False, True)
    assert classroom.workspace_for(workspace, classroom.teacher_secret(workspace)) is workspace


@pytest.mark.parametrize(
    ("address", "headers", "shared"),
    [
        ("127.0.0.1", {"Host": "localhost:8501"}, False),
        ("0.0.0.0", {"Host": "localhost:8501"}, True),
        (None, {}, True),
        ("127.0.0.1", {"Host": "localhost", "X-Forwarded-For": "127.0.0.1"}, True),
        ("127.0.0.1", {"Host": "class.example"}, True),
    ],
)
def test_who_counts_as_shared(address, headers, shared):
    assert classroom.is_shared(address, headers) == shared


def test_messages_for_visitors_hold_no_paths():
    assert "home" not in classroom.without_paths(r"cannot write /home/a b/data/x: full, nor C:\Users\home\x")
    assert classroom.without_paths("anna/sad/1.wav: empty") == "anna/sad/1.wav: empty"
