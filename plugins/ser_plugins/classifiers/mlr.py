"""Linear regression classification (Naseem, Togneri and Bennamoun, 2010)."""

from typing import Self

import numpy as np

from ser_core.plugin import Classifier, param
from ser_core.plugin.inner import calibrate, softmax
from ser_plugins.signal.subspaces import principal_axes, whiten, within_class_whitener

_MAX_RANK = 160


class Mlr(Classifier):
    """Multivariate linear regression: the emotion whose clips best rebuild this one wins."""

    form: str = param(
        "regularised",
        "The literal form is the paper's. It fails once an emotion has as many clips as there are features.",
        choices=("regularised", "literal"),
    )
    ridge: float = param(1.5, "Shrinks each emotion's fit towards its mean.", low=1e-4, high=1e3, tune=(0.5, 1.5, 5.0))
    shrinkage: float = param(
        0.15,
        "1 leaves the features as they are; less decorrelates them first.",
        low=0.01,
        high=1,
        tune=(0.05, 0.15, 0.5),
    )

    def fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)

        def score(train: np.ndarray, held: np.ndarray) -> np.ndarray:
            return -type(self)(**self.get_params())._learn(X[train], labels[train]).residuals(X[held])  # type: ignore[arg-type]

        self.sharpness_ = calibrate(score, labels, groups)
        return self._learn(X, labels)

    def residuals(self, X: np.ndarray) -> np.ndarray:
        """The mean absolute error of each emotion's fit, of shape (clips, emotions)."""
        X, errors = whiten(X, self.whitener_), []
        for mean, basis in zip(self.means_, self.bases_, strict=True):
            centred = X - mean
            errors.append(np.abs(centred - centred @ basis @ basis.T).mean(axis=1))
        return np.column_stack(errors)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(-self.sharpness_ * self.residuals(X))

    def _learn(self, X: np.ndarray, labels: np.ndarray) -> Self:
        literal = self.form == "literal"
        self.whitener_ = within_class_whitener(X, labels, shrinkage=1 if literal else self.shrinkage)
        X = whiten(X, self.whitener_)
        members = [X[labels == label] for label in np.unique(labels)]
        self.means_ = np.array([rows.mean(axis=0) * (not literal) for rows in members])
        bases = []
        for rows, mean in zip(members, self.means_, strict=True):
            directions, variances = principal_axes(rows - mean, most=None if literal else _MAX_RANK)
            bases.append(directions if literal else directions * np.sqrt(variances / (variances + self.ridge)))
        rank = max(basis.shape[1] for basis in bases)
        self.bases_ = np.array([np.pad(basis, ((0, 0), (0, rank - basis.shape[1]))) for basis in bases])
        return self
