import csv
import shlex
import shutil

import numpy as np
import pytest

from ser_core.audio.encode import encode


def test_inspect_and_extract(ser, demo_folder, tmp_path):
    found = ser("inspect", demo_folder, "--json", "--labels", "sad,Anger")
    assert (len(found["clips"]), found["skipped"], found["warnings"]) == (72, [], [])
    assert (
        found["clips"][0].items()
        >= {"file": "speaker1/angry/take1.wav", "emotion": "angry", "speaker": "speaker1"}.items()
    )
    assert "Emotion: folder. Speaker: folder 1 up." in ser("inspect", demo_folder).stdout
    ser("extract", demo_folder, "--features", "mfcc+ms", "--output", tmp_path / "f.csv")
    header, *rows = csv.reader((tmp_path / "f.csv").read_text().splitlines())
    assert header[:4] == ["file", "emotion", "speaker", "mfcc.c0_mean"]
    assert np.array(rows)[:, 3:].astype(float).shape == (180, 155)


def test_evaluate_records_a_command_that_repeats_it(ser, demo_folder, tmp_path):
    exports = [
        "--report",
        tmp_path / "r.html",
        "--latex",
        tmp_path / "r.tex",
        "--predictions",
        tmp_path / "r.csv",
        "--explain",
    ]
    first = ser(
        "evaluate",
        demo_folder,
        "--features",
        "mfcc",
        "--classifiers",
        "svm,mlr",
        "--set",
        "svm.C=2",
        "--seed",
        3,
        "--json",
        *exports,
    )
    again = ser(*shlex.split(first["command"])[1:], "--json")
    assert [each["predictions"] for each in again["results"]] == [each["predictions"] for each in first["results"]]
    result = first["results"][0]
    recalls = [
        np.mean([p["predicted"] == e for p in result["predictions"] if p["emotion"] == e])
        for e in result["predictions"][0]["probabilities"]
    ]
    assert result["uar"] == pytest.approx(np.mean(recalls))
    assert 0.4 < result["uar"] < 0.98  # the demo is learnable, and not trivially
    assert set(result["voices"]) == {"these voices", "a new voice"}
    assert len((tmp_path / "r.csv").read_text().splitlines()) == 361
    assert "Which features matter" in (tmp_path / "r.html").read_text()


def test_train_predict_and_adapt(ser, demo, demo_folder, tmp_path):
    model, audio = tmp_path / "m.ser", tmp_path / "audio"
    assert (
        0.4
        < ser("train", demo_folder, "--classifier", "mlr", "--output", model, "--score", "--json")["score"]["uar"]
        < 1
    )
    audio.mkdir()
    (audio / "a.wav").write_bytes(encode(np.concatenate([np.pad(clip.samples(), 16_000) for clip in demo.clips[:3]])))
    (audio / "b.wav").write_bytes(b"not sound")
    (audio / ".DS_Store").write_bytes(b"junk")
    spoken, broken = ser("predict", model, audio, "--timeline", "--json", "--output", tmp_path / "p.csv")
    assert (spoken["file"], len(spoken["segments"])) == (str(audio / "a.wav"), 3)
    assert broken["emotion"] is None and "not readable" in broken["reason"]
    assert len((tmp_path / "p.csv").read_text().splitlines()) == 6
    original = model.read_bytes()
    assert ser("adapt", model, demo_folder / "speaker1", "--output", tmp_path / "me.ser", "--json")["takes"] == 30
    assert "would be overwritten" in ser("adapt", model, demo_folder, "--output", model, status=1).stderr
    assert model.read_bytes() == original


def test_a_path_wins_over_a_stored_name(ser, demo_folder, tmp_path):
    env = {"SER_HOME": str(tmp_path / "home")}
    ser("inspect", demo_folder, "--save", "mine", env=env)
    assert len(ser("inspect", "mine", "--json", env=env, cwd=tmp_path)["clips"]) == 180
    shutil.copytree(demo_folder / "speaker1", tmp_path / "mine")
    assert len(ser("inspect", "mine", "--json", env=env, cwd=tmp_path)["clips"]) == 30


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("inspect nowhere", 1, "nowhere: no such"),
        ("evaluate {corpus} --features nope", 1, "no extractor plugin named 'nope'"),
        ("evaluate {corpus} --set svm.D=1", 1, "svm has no parameter 'D'"),
        ("evaluate {corpus} --protocol nope", 2, "invalid choice"),
        ("evaluate {corpus} --folds nowhere.csv", 1, "nowhere.csv"),
        ("train {corpus} --output {corpus}", 1, "it is a folder"),
        ("predict nowhere.ser {corpus}", 1, "no such model"),
        ("predict starter-lite {corpus} --labels pride", 1, "no emotion 'pride'"),
    ],
)
def test_a_mistake_gets_one_clear_line(ser, demo_folder, arguments, status, cause):
    done = ser(*(word.format(corpus=demo_folder) for word in arguments.split()), status=status)
    assert cause in done.stderr.splitlines()[-1]
    assert not done.stdout
