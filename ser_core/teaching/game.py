"""Guess held-out clips by ear, against a model."""

import numpy as np

from ser_core.evaluation.metrics import confusion
from ser_core.evaluation.run import Run
from ser_core.plugin.inner import balanced_sample

ROUNDS = 10


def deal(run: Run, seed: int) -> list[int]:
    """Positions in `run.tested` of different clips, of every emotion, in random order."""
    distinct = np.unique([clip.id for clip in run.tested], return_index=True)[1]
    return (
        np.random.default_rng(seed).permutation(distinct[balanced_sample(run.truth[distinct], ROUNDS, seed)]).tolist()
    )


def outcome(run: Run, dealt: list[int], guesses: list[str]) -> dict[str, np.ndarray]:
    """The player's confusion matrix, and that of the run's best setting, which never trained on these clips."""
    answers = {
        "You": np.array([run.labels.index(guess) for guess in guesses]),
        "The model": run.ranked()[0].predicted[dealt],
    }
    return {name: confusion(run.truth[dealt], own, len(run.labels)) for name, own in answers.items()}
