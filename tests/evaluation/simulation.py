"""Simulated corpora on which the truth is known."""

import numpy as np

from ser_core.corpus.clips import Clip, Corpus
from ser_core.evaluation import metrics
from ser_core.evaluation.comparison import LEVEL, compare
from ser_core.evaluation.run import Result, Run
from ser_core.evaluation.splits import PROTOCOLS
from ser_core.evaluation.statistics import interval
from ser_core.model.setting import Setting


def coverage(speakers, trials):
    """How often the interval holds the true UAR of 0.7, where speakers differ in how well they are recognised."""
    rng, covered = np.random.default_rng(0), 0
    for _ in range(trials):
        speaker = np.repeat(np.arange(speakers), rng.integers(35, 70, speakers))
        truth = rng.integers(0, 5, len(speaker))
        right = rng.random(len(truth)) < rng.beta(14, 6, speakers)[speaker]
        low, high = interval(metrics.confusion_by(speaker, truth, np.where(right, truth, (truth + 1) % 5), 5))
        covered += low <= 0.7 <= high
    return covered / trials


def false_alarms(protocol, trials, advantage=1):
    """How often two nearest-mean classifiers are called different, on separate features that are equally good."""
    rng, fired = np.random.default_rng(0), 0
    speaker, truth = np.divmod(np.arange(400), 40)[0], np.arange(400) % 4
    corpus = Corpus(
        "",
        tuple(Clip(str(n), str(e), str(s), twin=str(n)) for n, (e, s) in enumerate(zip(truth, speaker, strict=True))),
    )
    plan = PROTOCOLS[protocol](corpus.clips, 0)
    for _ in range(trials):
        results = []
        for name, strength in [("a", 1.5 * advantage), ("b", 1.5)]:
            X = strength * np.eye(10)[truth] + rng.standard_normal((400, 10))
            if protocol != "paper":  # which asks about these voices only, and so holds them fixed
                X += 0.4 * rng.standard_normal((10, 10))[speaker]
            scores = []
            for split in plan.splits:
                means = np.array([X[split.train][truth[split.train] == label].mean(axis=0) for label in range(4)])
                scores.append(-np.square(X[split.test, None] - means).sum(axis=2))
            results.append(Result(Setting(name, name), np.vstack(scores)))
        fired += compare(Run(corpus, protocol, plan, results, [], {}, 0))[0].p < LEVEL
    return fired / trials
