"""Floors on real speech. benchmarks/accuracy.py measures the figures themselves."""

from dataclasses import replace

import numpy as np

import ser_core
from ser_core.corpus.labels import FIVE_EMOTIONS
from ser_core.evaluation.experiment import run_experiment
from ser_core.evaluation.metrics import calibration_error
from ser_core.evaluation.papers import design_paper, kerkeni_figures
from ser_core.figures.papers import paper_tables


def uars(run):
    return {result.setting.classifier: run.score(result).uar for result in run.results}


def test_the_four_classifiers_on_new_voices(emodb):
    run = ser_core.evaluate(emodb, "mfcc+ms", ["mlr", "svm", "gmm", "lstm"])
    assert uars(run)["svm"] >= 0.63
    assert min(uars(run).values()) >= 0.5
    assert max(calibration_error(result.probabilities, run.truth) for result in run.results) < 0.15


def test_shuffled_labels_score_chance(emodb):
    emotions = np.random.default_rng(0).permutation([clip.emotion for clip in emodb.clips]).tolist()
    shuffled = replace(
        emodb, clips=tuple(clip._replace(emotion=emotion) for clip, emotion in zip(emodb.clips, emotions, strict=True))
    )
    run = ser_core.evaluate(shuffled, "mfcc+ms", ["mlr", "svm", "gmm", "lstm", "linear"])
    assert all(abs(uar - 1 / 7) < 0.05 for uar in uars(run).values())


def test_kerkenis_berlin_cells(emodb, compute):
    run, (corpus, published) = (
        run_experiment(design_paper("kerkeni", emodb, compute), compute),
        kerkeni_figures(emodb.emotions),
    )
    assert (corpus, len(run.results)) == ("Berlin", 9)
    for result in run.results:
        assert (
            100 * run.score(result).accuracy >= published[result.setting.classifier, result.setting.features, "all"][0]
        ), result.setting.title
    assert paper_tables(run)[0].rows[-1][-1] == "75.90 ± 3.63"


def test_prosody_beats_the_paper_and_opensmile(emodb):
    run = ser_core.evaluate(emodb, "mfcc+ms+prosody", protocol="paper")
    assert run.score(run.results[0]).accuracy >= 0.859
    assert uars(ser_core.evaluate(emodb, "mfcc+ms+prosody", protocol="loso"))["svm"] >= 0.72


def test_utanes_five_emotions(ravdess):
    scores = uars(ser_core.evaluate(ravdess, "mfcc+prosody", ["gmm", "svm"], protocol="paper", labels=FIVE_EMOTIONS))
    assert scores["gmm"] >= 0.739
    assert scores["svm"] >= 0.8


def test_whisper_on_new_voices(emodb, weights):
    weights("whisper-base")
    scores = uars(ser_core.evaluate(emodb, "whisper-base", ["linear", "svm", "mlr"], protocol="loso"))
    assert scores["linear"] >= 0.92
    assert min(scores.values()) >= 0.85  # far more features than clips must break none of them
