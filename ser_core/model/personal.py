"""Correct any model's scores from a few labelled takes of one voice."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

_MARGIN = 5.0  # the lead, in log probability, that a take's own emotion is pulled towards
_NEW_MARGIN = 18.0  # for an emotion that the takes alone must carry
_RIDGE = 0.1
_LEAD = 6.0  # the same, of the recorded emotions over the others
_UNKNOWN = -4.0  # the starting log probability of an emotion that the model lacks
_FLOOR = -12.0
_ROUNDS = 5
_WIDE = 2000  # values


class _Fit(NamedTuple):
    recorded: np.ndarray
    centre: np.ndarray
    bias: np.ndarray
    slopes: np.ndarray
    directions: np.ndarray
    boosts: np.ndarray


@dataclass(frozen=True)
class Personal:
    """For each take: its standardised vector, the model's log probabilities, and the index of its label.

    Among the recorded emotions, the voice's bias is removed and a ridge regression learns what is
    still wrong. Against the other emotions they gain only near takes that lost to one, so takes
    of a few emotions neither erase nor swamp the rest.
    """

    labels: list[str]
    vectors: np.ndarray
    scores: np.ndarray
    truth: np.ndarray

    def correct(self, vector: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Scores for all `labels`, from the model's for its own."""
        fit, scores = self._fit, self._widened(scores)
        among = self._known_only(scores[fit.recorded], fit.recorded) - fit.bias + (vector - fit.centre) @ fit.slopes
        boost = _likeness(_unit(vector), fit.directions) @ fit.boosts
        scores[fit.recorded] = (
            among - np.logaddexp.reduce(among) + np.logaddexp.reduce(scores[fit.recorded]) + max(boost, 0)
        )
        return scores

    def left_out(self) -> np.ndarray:
        """Each take's scores under other takes alone. A round leaves out one of each emotion, to stay balanced."""
        result = self._widened(self.scores)
        rounds = np.array([np.sum(self.truth[:take] == label) % _ROUNDS for take, label in enumerate(self.truth)])
        rounds = rounds if rounds.any() else np.arange(len(rounds))
        for number in np.unique(rounds) if len(rounds) > 1 else []:
            kept = rounds != number
            rest = Personal(self.labels, self.vectors[kept], self.scores[kept], self.truth[kept])
            for take in np.flatnonzero(~kept):
                result[take] = rest.correct(self.vectors[take].astype(np.float32), self.scores[take])
        return result

    @cached_property
    def _fit(self) -> _Fit:
        recorded, label, counts = np.unique(self.truth, return_inverse=True, return_counts=True)
        vectors, scores, identity = self.vectors.astype(np.float32), self._widened(self.scores), np.eye(len(label))
        evenly, own = 1 / counts[label] / len(recorded), self._known_only(scores[:, recorded], recorded)
        centre, bias = evenly @ vectors, evenly @ own
        centred = vectors - centre
        gram = centred @ centred.T
        margins = np.where(recorded < self.scores.shape[1], _MARGIN, _NEW_MARGIN)
        errors = margins * (np.eye(len(recorded))[label] - 1 / len(recorded)) - (own - bias)
        slopes = centred.T @ np.linalg.solve(gram + (_RIDGE * gram.diagonal().mean() + 1e-6) * identity, errors)
        rival = np.delete(scores, recorded, axis=1).max(axis=1, initial=_FLOOR)
        behind = rival - np.logaddexp.reduce(scores[:, recorded], axis=1)
        directions = _unit(vectors)
        boosts = np.linalg.solve(
            _likeness(directions, directions) + 0.05 * identity, (behind + _LEAD) * (behind > -0.7)
        )
        return _Fit(recorded, centre, bias, slopes, directions, boosts)

    def _known_only(self, scores: np.ndarray, recorded: np.ndarray) -> np.ndarray:
        """Relative to their mean. The model has no opinion of an emotion that it lacks."""
        known = recorded < self.scores.shape[1]
        return (scores - (scores * known).sum(axis=-1, keepdims=True) / max(known.sum(), 1)) * known

    def _widened(self, scores: np.ndarray) -> np.ndarray:
        added = np.full((*scores.shape[:-1], len(self.labels) - scores.shape[-1]), _UNKNOWN)
        return np.concatenate([scores, added], axis=-1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def _likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """In a narrow vector even unlike clips point much the same way, so likeness must fall off faster."""
    return np.maximum(first @ second.T, 0) ** (2 if second.shape[-1] > _WIDE else 5)
