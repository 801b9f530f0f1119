"""The two papers' experiments and published figures."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ser_core.compute import Compute
from ser_core.corpus.clips import Corpus
from ser_core.corpus.labels import FIVE_EMOTIONS
from ser_core.evaluation.design import Experiment, corpus_arguments, design
from ser_core.model.setting import grid
from ser_core.plugin.parameters import Value


@dataclass(frozen=True)
class Paper:
    citation: str
    features: tuple[str, ...]
    classifiers: tuple[str, ...]
    differences: tuple[str, ...]
    values: dict[str, Value] = field(default_factory=dict)
    emotions: tuple[str, ...] = ()


_PREPARATION = "Each clip is trimmed and its level normalised, so that a microphone's gain cannot change the answer."
PAPERS = {
    "kerkeni": Paper(
        "Kerkeni, Serrestou, Mbarki, Raoof and Mahjoub, Speech Emotion Recognition: Methods "
        "and Cases Study, ICAART 2018",
        ("ms", "mfcc", "mfcc+ms"),
        ("mlr", "svm", "lstm"),
        (
            "The paper names both ten-fold validation and a 70/30 split; we take ten random "
            "70/30 splits, speakers mixed.",
            "It counts 60 MFCC values but names four statistics; the median is our fifth.",
            "It gives only the number of modulation features, 95; the filters are ours.",
            "MLR is centred, decorrelated and shrunk, because the printed form fails once an emotion "
            "has as many clips as features.",
            "Its LSTM's size and input are not given; ours reads pooled frames and stops "
            "early on held-out training clips.",
            "Its abstract credits 82.41 to Berlin; its tables, which we quote, show that to be the Spanish figure.",
            _PREPARATION,
        ),
    ),
    "utane": Paper(
        "Utane and Nalbalwar, Emotion Recognition through Speech Using Gaussian Mixture Model and "
        "Support Vector Machine, IJSER 4(5), 2013",
        ("mfcc+prosody",),
        ("gmm", "svm"),
        (
            "The paper's corpus is private, so this is another corpus and the figures are not directly comparable.",
            "It gives no split, kernel or mixture size; we take ten 70/30 splits, an RBF "
            "kernel and up to 32 components.",
            "Our prosody adds voice quality, and our GMM sees each frame together with a summary of its clip.",
            f"{_PREPARATION} Energy features therefore describe contour, not absolute loudness.",
        ),
        {"mfcc.coefficients": 13, "mfcc.pre_emphasis": 0.97},
        FIVE_EMOTIONS,
    ),
}
UTANE_RECALLS = {
    "gmm": {"happy": 74.37, "angry": 78.27, "neutral": 73.00, "sad": 75.26, "surprise": 68.39},
    "svm": {"happy": 64.14, "angry": 72.49, "neutral": 76.00, "sad": 71.68, "surprise": 66.39},
}


def design_paper(name: str, corpus: Corpus, compute: Compute, seed: int = 0, labels: Sequence[str] = ()) -> Experiment:
    """The paper's experiment on any corpus: on the paper's emotions where the corpus has two or more of them."""
    paper, corpus = PAPERS[name], corpus.only(labels) if labels else corpus
    shared = [emotion for emotion in paper.emotions if emotion in corpus.emotions]
    settings = grid(paper.features, paper.classifiers, paper.values, seed=seed)
    experiment = design([corpus], settings, compute, protocol="paper", labels=shared if len(shared) > 1 else ())
    command = ["reproduce", name, *corpus_arguments([corpus], labels), "--seed", str(seed)]
    return replace(experiment, paper=name, command=command)


def kerkeni_figures(emotions: list[str]) -> tuple[str, dict[tuple[str, str, str], tuple[float, float]]]:
    """The paper's corpus nearest to these emotions, and its mean and σ by classifier, features and emotion."""
    corpus = "Spanish" if "surprise" in emotions and "bored" not in emotions else "Berlin"
    rows = csv.DictReader(Path(__file__).with_name("kerkeni.csv").read_text(encoding="utf-8").splitlines())
    return corpus, {
        (row["classifier"], row["features"], row["emotion"]): (float(row["mean"]), float(row["sd"]))
        for row in rows
        if row["corpus"] == corpus
    }
