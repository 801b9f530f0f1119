"""The contract for classifiers."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from ser_core.plugin.parameters import Plugin

# A matrix of shape (clips, values), or one array of shape (time, values) per clip.
Inputs = np.ndarray | Sequence[np.ndarray]


class Classifier(Plugin):
    """A scikit-learn estimator that says whether it wants vectors or frames.

    It follows scikit-learn's protocol without inheriting from it, so that listing plugins and
    predicting do not pay for that import. Inputs arrive standardised. Learned state goes in
    attributes that end in an underscore, which the engine saves. Three have a meaning:
    `classes_` (required), `notes_` (sentences shown beside the score) and `history_`
    (named curves, such as the loss per epoch).

    `fit` may also take `groups` and `sample_weight`. A parameter named `seed` gets the run's seed.
    """

    trusted_types: ClassVar[tuple[str, ...]] = ()  # types that a saved model may hold, beyond skops's own list
    cost: ClassVar[float] = 0.1  # seconds of one core to fit 1,000 clips, for time estimates

    def wants_frames(self) -> bool:
        """Where the features have no frames, each clip then arrives as a single frame."""
        return False

    def fit(self, X: Any, y: np.ndarray) -> Self:
        raise NotImplementedError

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities of shape (clips, classes), in the order of `classes_`."""
        raise NotImplementedError

    def predict(self, X: Any) -> np.ndarray:
        return np.asarray(vars(self)["classes_"])[self.predict_proba(X).argmax(axis=1)]

    def score(self, X: Any, y: np.ndarray) -> float:
        return float(np.mean(self.predict(X) == y))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
