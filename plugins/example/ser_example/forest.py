"""A classifier that wraps an ordinary scikit-learn estimator, with no code to save or load it."""

from typing import Self

import numpy as np

from ser_core.plugin import Classifier, param


class Forest(Classifier):
    """A random forest."""

    trusted_types = ("sklearn.tree._tree.Tree",)

    trees: int = param(100, "Number of trees.", low=1, high=2000, tune=(50, 200))
    seed: int = param(0, "Seeds the trees.", low=0)

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        from sklearn.ensemble import RandomForestClassifier  # here, so that listing plugins stays quick

        self.forest_ = RandomForestClassifier(self.trees, class_weight="balanced", random_state=self.seed)
        self.classes_ = self.forest_.fit(X, y, sample_weight).classes_
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.forest_.predict_proba(X)
