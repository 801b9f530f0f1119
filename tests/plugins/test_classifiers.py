from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

import ser_core
from ser_core.plugin.check import assert_conforms
from ser_core.plugin.registry import CLASSIFIERS
from ser_plugins.classifiers import linear, svm

ALL = ["mlr", "svm", "gmm", "lstm", "linear", "pooling"]


def blobs(classes=3, count=90, width=8):
    y = np.arange(count) % classes
    return (np.random.default_rng(0).standard_normal((count, width)) + 2 * np.eye(width)[y]).astype(np.float32), y


@pytest.mark.parametrize("name", ALL)
def test_conformance(name):
    assert_conforms("classifier", name)


def test_they_are_scikit_learn_estimators():
    assert GridSearchCV(CLASSIFIERS.create("svm"), {"C": [1.0, 10.0]}, cv=3).fit(*blobs()).best_score_ > 0.7


@pytest.mark.parametrize("classes", [2, 3])
def test_svm_margins_equal_scikit_learn(classes):
    X, y = blobs(classes)
    ours = CLASSIFIERS.create("svm").fit(X, y)
    theirs = SVC(C=10, gamma=0.8 / 8, decision_function_shape="ovo").fit(seen := ours.transform(X), y)
    expected = theirs.decision_function(seen).reshape(len(X), -1) * (-1 if classes == 2 else 1)
    assert np.allclose(ours.margins(X), expected, atol=0.01)


def test_a_large_svm_switches_method_and_says_so(monkeypatch):
    X, y = blobs(count=900)
    exact = CLASSIFIERS.create("svm").fit(X[:600], y[:600])
    monkeypatch.setattr(svm, "_MAX_EXACT", 100)
    monkeypatch.setattr(svm, "_LANDMARKS", 60)
    scalable = CLASSIFIERS.create("svm").fit(X[:600], y[:600])
    assert "landmark" in scalable.notes_[0]
    assert scalable.score(X[600:], y[600:]) > exact.score(X[600:], y[600:]) - 0.03


def test_literal_mlr_is_the_printed_formula_and_breaks():
    X, y = blobs(count=12)
    model, own, new = CLASSIFIERS.create("mlr", {"form": "literal"}).fit(X, y), X[y == 0].T, blobs()[0][50]
    rebuilt = own @ np.linalg.solve(own.T @ own, own.T @ new)
    assert model.residuals(new[None])[0, 0] == pytest.approx(np.abs(new - rebuilt).mean(), rel=1e-3)
    assert model.fit(*blobs()).residuals(new[None]).max() < 1e-4


@pytest.mark.parametrize("solve", [linear._solve_wide, linear._solve_tall])
def test_linear_held_out_scores_equal_real_refits(solve):
    (X, y), folds = blobs(), np.array_split(np.arange(90), 3)
    targets, weights = np.eye(3, dtype=np.float32)[y], np.linspace(0.5, 2, 90, dtype=np.float32)
    [fit] = solve(X, targets, weights, folds, (0.4,))
    design = np.column_stack([X / np.sqrt(8), np.ones(90)])
    expected = Ridge(0.4, fit_intercept=False).fit(design[30:], targets[30:], weights[30:]).predict(design[:30])
    assert np.allclose(fit.held_out[:30], expected, atol=1e-3)


def test_pooling_hears_what_no_statistic_of_a_value_shows():
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    signs = rng.choice([-1, 1], (120, 20))
    X = [np.column_stack([own, own if label else -own]).astype(np.float32) for own, label in zip(signs, y, strict=True)]
    assert CLASSIFIERS.create("pooling").fit(X[:80], y[:80]).score(X[80:], y[80:]) == 1


def test_pooling_is_calibrated_on_speakers_that_a_network_never_heard():
    """Here the voice gives the label away, which says nothing of a new voice."""
    rng, speakers = np.random.default_rng(0), np.arange(400) // 5
    X = list((rng.standard_normal((80, 1, 30))[speakers] + 0.3 * rng.standard_normal((400, 4, 30))).astype(np.float32))
    confidence = [
        CLASSIFIERS.create("pooling").fit(X[:300], speakers[:300] % 2, groups).predict_proba(X[300:]).max(axis=1).mean()
        for groups in (speakers[:300], None)
    ]
    assert confidence[0] < 0.65 and confidence[1] > 0.8


def test_a_students_corpus(ravdess):
    five = ravdess.only(["angry", "happy", "calm", "sad", "surprise"])
    run = ser_core.evaluate(
        replace(five, clips=tuple(clip for clip in five.clips if clip.speaker < "04")), "mfcc+ms", ALL
    )
    assert [run.score(result).uar > 0.3 for result in run.results] == [True] * len(ALL)
    assert run.score(run.results[0]).interval is None
    assert len(run.uar_by(run.results[0], "speaker")) == 3


def test_two_clips_per_emotion_are_enough(demo):
    tiny = replace(demo, clips=tuple(clip._replace(speaker=None) for clip in demo.clips[:2] + demo.clips[18:20]))
    run = ser_core.evaluate(tiny, "mfcc", ALL, tune=True, parameters={"lstm.epochs": 2})
    assert (len(run.results), run.failures) == (len(ALL), [])
