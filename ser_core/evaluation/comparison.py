"""Is the difference between two settings real?"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ser_core.evaluation.metrics import uar
from ser_core.evaluation.run import Result, Run
from ser_core.evaluation.statistics import corrected_t_test, holm, jackknife_test

LEVEL = 0.05
_CLIP_BLOCKS = 200


class Comparison(NamedTuple):
    better: str
    worse: str
    difference: float
    p: float  # corrected for all pairs of the run

    @property
    def sentence(self) -> str:
        verdict = "unlikely to be chance" if self.p < LEVEL else "which could be chance"
        p = "p < 0.001" if self.p < 0.001 else f"p = {self.p:.3f}"
        return f"{self.better} is {100 * self.difference:.1f} points above {self.worse}, {verdict} ({p})."


def compare(run: Run) -> list[Comparison]:
    """Every pair of results, those with the best result first."""
    _, units = choose_test(run)
    stacks = [
        (result, run.confusion_by(result, run.split_numbers if units is None else units)) for result in run.ranked()
    ]
    pairs: list[tuple[tuple[Result, np.ndarray], ...]] = list(combinations(stacks, 2))
    ratio = float(np.mean([len(split.test) / len(split.train) for split in run.plan.splits]))
    raw = [corrected_t_test(a, b, ratio) if units is None else jackknife_test(a, b) for (_, a), (_, b) in pairs]
    return [
        Comparison(first.setting.title, second.setting.title, float(uar(a.sum(axis=0)) - uar(b.sum(axis=0))), p)
        for ((first, a), (second, b)), p in zip(pairs, holm(raw), strict=True)
    ]


def choose_test(run: Run) -> tuple[str, np.ndarray | None]:
    """The test that suits the splits, and the units that its jackknife leaves out, if it is one."""
    if len(run.plan.splits) > 1 and not (run.plan.new_voices and run.has_enough_speakers):
        return "Corrected resampled t-test over the splits, with Holm's correction for all pairs.", None
    if run.has_enough_speakers:
        return "Jackknife t-test over the test speakers, with Holm's correction for all pairs.", run.speakers
    blocks = np.arange(len(run.truth)) % _CLIP_BLOCKS
    return (
        "Jackknife t-test over the test clips, with Holm's correction for all pairs. It holds for these voices only.",
        blocks,
    )
