from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ser_core
from ser_core.corpus.clips import Clip
from ser_core.errors import SerError
from ser_core.evaluation.splits import PROTOCOLS
from ser_plugins.classifiers.svm import Svm


def changed(corpus, **fields):
    return replace(corpus, clips=tuple(clip._replace(**fields) for clip in corpus.clips))


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.sampled_from([None, *"pqrstuv"]), st.integers(0, 60)),
        min_size=6,
        max_size=60,
    ),
    st.sampled_from(list(PROTOCOLS)),
    st.integers(0, 9),
)
def test_no_split_leaks(rows, protocol, seed):
    clips = [Clip(str(n), emotion, speaker, twin=str(twin)) for n, (emotion, speaker, twin) in enumerate(rows)]
    try:
        plan = PROTOCOLS[protocol](clips, seed)
    except SerError:
        return
    for split in plan.splits:
        train, test = ([clips[index] for index in side] for side in (split.train, split.test))
        assert not {clip.twin for clip in train} & {clip.twin for clip in test}
        if plan.new_voices:
            assert not {clip.speaker for clip in train} & {None, *(clip.speaker for clip in test)}
    tested = np.concatenate([split.test for split in plan.splits])
    assert protocol == "paper" or len(set(tested)) == len(tested)


def test_unknown_speakers_are_called_optimistic(demo):
    run = ser_core.evaluate(changed(demo, speaker=None), "mfcc")
    assert "stratified" in run.plan.description and "optimistic" in run.caveats()[0]
    assert len(run.tested) == len(demo.clips)


def test_what_cannot_work_is_explained_before_any_extraction(demo, workspace):
    one_clip = replace(demo, clips=(demo.clips[0]._replace(emotion="proud"), *demo.clips[1:]))
    cases = [
        ("two or more speakers", changed(demo, speaker="a"), {"protocol": "loso"}),
        ("only one clip of proud", one_clip, {}),
        ("only one emotion", changed(demo, emotion="sad"), {}),
        ("no labelled clips", changed(demo, emotion=None), {}),
        ("shares fewer than two emotions", demo.only(["sad", "happy"]), {"test": demo.only(["angry", "neutral"])}),
        ("no emotion 'pride'", demo, {"labels": ["pride", "sad"]}),
        ("svm.C must be a number", demo, {"parameters": {"svm.C": "lots"}}),
        ("also in the test set", demo, {"test": demo}),
    ]
    for cause, corpus, options in cases:
        with pytest.raises(SerError, match=cause):
            ser_core.evaluate(corpus, workspace=workspace, **options)
    assert not (workspace.root / "cache" / "vectors.sqlite").exists()


def test_one_name_in_two_corpora_is_held_out_together(demo):
    sessions = [replace(demo, name=name, clips=demo.clips[start::2]) for start, name in enumerate("ab")]
    for protocol in ("speaker", "loso"):
        run = ser_core.evaluate(sessions, "mfcc", protocol=protocol)
        for split in run.plan.splits:
            train, test = (
                {run.corpus.usable[index].speaker[2:] for index in side} for side in (split.train, split.test)
            )
            assert not train & test
    assert "If they are the same people" in ser_core.evaluate(sessions[0], "mfcc", test=sessions[1]).caveats()[-1]


def test_given_folds(demo, tmp_path):
    (folds := tmp_path / "folds.csv").write_text(
        "file,fold\nspeaker1/sad/take1,b\nspeaker2/happy/take1.wav,a\ngone.wav,a\n"
    )
    run = ser_core.evaluate(demo, "mfcc", folds=folds)
    assert [(split.name, len(split.train), len(split.test)) for split in run.plan.splits] == [
        ("a", 179, 1),
        ("b", 179, 1),
    ]
    assert "gone.wav" in run.caveats()[-1]
    folds.write_text("file,fold\ntake1,1\n")
    with pytest.raises(SerError, match="matches several clips"):
        ser_core.evaluate(demo, "mfcc", folds=folds)


def test_cross_corpus_uses_the_shared_emotions(emodb, demo):
    run = ser_core.evaluate(emodb, "mfcc", test=demo)
    assert run.labels == ["angry", "happy", "neutral", "sad"]
    assert {clip.corpus for clip in run.tested} == {demo.name}


def test_test_clips_shape_nothing_that_is_learned(demo, tmp_path):
    """Swap the other test clips and their labels for different ones: a test clip's answer must not move."""
    train, rest = demo.clips[:120], demo.clips[120:]
    answers = []
    for others in (rest[1:20], tuple(clip._replace(emotion="sad") for clip in rest[30:])):
        (folds := tmp_path / "folds.csv").write_text(
            "file,fold\n" + "".join(f"{clip.file},1\n" for clip in (rest[0], *others))
        )
        options = {"tune": True, "select": 10, "augment": 1, "parameters": {"lstm.epochs": 2, "lstm.hidden": 8}}
        run = ser_core.evaluate(
            replace(demo, clips=(*train, rest[0], *others)),
            "mfcc",
            ["mlr", "svm", "gmm", "lstm", "linear"],
            folds=folds,
            **options,
        )
        answers.append([result.probabilities[0] for result in run.results])
    assert np.allclose(*answers, atol=1e-5)


def test_copies_train_in_their_own_group_and_are_never_tested(demo, workspace, monkeypatch):
    seen, fit = [], Svm.fit
    monkeypatch.setattr(
        Svm, "fit", lambda self, X, y, groups=None: seen.append((len(X), len(set(groups)))) or fit(self, X, y, groups)
    )
    run = ser_core.evaluate(demo, "mfcc", protocol="loso", augment=2, compute=workspace.compute(jobs=1))
    assert seen == [(3 * 150, 5)] * 6
    assert len(run.results[0].probabilities) == 180
