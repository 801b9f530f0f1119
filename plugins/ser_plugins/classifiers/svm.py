"""A kernel support vector machine, one per pair of emotions."""

from itertools import combinations
from typing import Self

import numpy as np

from ser_core.plugin import Classifier, param
from ser_core.plugin.inner import balanced_weights, calibrate, softmax
from ser_plugins.signal.subspaces import class_means, whiten, within_class_whitener

_MAX_EXACT = 10_000
_LANDMARKS = 1_500
_CHUNK = 2_048
_CLIPS_PER_DIRECTION = 12


class Svm(Classifier):
    """Support vector machine: the widest margin between each pair of emotions."""

    kernel: str = param("rbf", "How two clips are compared.", choices=("rbf", "linear", "polynomial"))
    C: float = param(10.0, "The cost of a clip inside the margin.", low=1e-3, high=1e4, tune=(1.0, 3.0, 10.0))
    gamma: float = param(
        0.8, "Kernel sharpness, divided by the number of features.", low=1e-3, high=1e3, tune=(0.3, 0.8, 1.5)
    )
    shrinkage: float = param(0.5, "1 leaves the features as they are; less decorrelates them first.", low=0.01, high=1)

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None, sample_weight: np.ndarray | None = None
    ) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = balanced_weights(labels, sample_weight)
        self._learn_metric(X, labels)
        X = self.transform(X)
        self.scale_ = self.gamma / X.shape[1] * min(1, len(X) / X.shape[1]) ** 0.5  # smoother when clips are scarce
        gram = self._kernel(X, X) if len(X) <= _MAX_EXACT else None
        if gram is None:
            self.notes_ = [
                f"Past {_MAX_EXACT:,} training clips the exact SVM is too slow: "
                f"this is a least-squares SVM on {_LANDMARKS:,} landmark clips."
            ]

        def solve(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            if gram is None:
                return self._solve_on_landmarks(X, rows, labels[rows], weights[rows])
            return self._solve_exactly(gram, rows, labels[rows], weights[rows])

        def score(train: np.ndarray, held: np.ndarray) -> np.ndarray:
            support, coefficients, intercepts = solve(train)
            known = gram[np.ix_(held, support)] if gram is not None else self._kernel(X[held], X[support])
            return self._scores(known @ coefficients + intercepts)

        self.sharpness_ = calibrate(score, labels, groups)
        support, self.coefficients_, self.intercepts_ = solve(np.arange(len(X)))
        self.support_vectors_ = X[support]
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """What the kernel compares: outliers squashed, telling features stressed, and the rest partly decorrelated."""
        return self.gain_ * whiten(2 * np.tanh(X / 2) * self.relevance_, self.whitener_)

    def margins(self, X: np.ndarray) -> np.ndarray:
        """A column per pair of emotions, positive for the pair's first."""
        X = self.transform(X)
        chunks = (self._kernel(X[start : start + _CHUNK], self.support_vectors_) for start in range(0, len(X), _CHUNK))
        return np.vstack([chunk @ self.coefficients_ for chunk in chunks]) + self.intercepts_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(self.sharpness_ * self._scores(self.margins(X)))

    def _learn_metric(self, X: np.ndarray, labels: np.ndarray) -> None:
        relevance = (class_means(X, labels).var(axis=0) + 0.02) ** 0.4
        self.relevance_ = relevance / np.sqrt(np.mean(relevance**2))
        self.whitener_, self.gain_ = np.zeros((X.shape[1], 0), np.float32), 1.0
        # Damping more directions than the clips can estimate would shrink them, and no new clip, to points.
        most = 1 + len(X) // _CLIPS_PER_DIRECTION
        self.whitener_ = within_class_whitener(self.transform(X), labels, shrinkage=self.shrinkage, most=most)
        self.gain_ = 1 / (float(self.transform(X).std()) + 1e-9)

    def _pairs(self) -> np.ndarray:
        return np.array(list(combinations(range(len(self.classes_)), 2)))

    def _scores(self, margins: np.ndarray) -> np.ndarray:
        """Soft votes: each emotion's log probability of winning all its pairs."""
        first, second = np.eye(len(self.classes_))[self._pairs().T]
        return -np.logaddexp(0, -4 * margins) @ first - np.logaddexp(0, 4 * margins) @ second

    def _kernel(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        scale = self.scale_
        products = a @ b.T
        products *= scale
        if self.kernel != "rbf":
            return products if self.kernel == "linear" else (1 + products) ** 3
        products *= 2
        products -= scale * np.einsum("ij,ij->i", a, a)[:, None]
        products -= scale * np.einsum("ij,ij->i", b, b)
        return np.exp(products, out=products)

    def _solve_exactly(
        self, gram: np.ndarray, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        from sklearn.svm import SVC

        kernel = np.empty((len(rows), len(rows)))  # filled by rows: a second copy would double the peak
        for index, row in enumerate(rows):
            kernel[index] = gram[row, rows]
        machine = SVC(C=self.C, kernel="precomputed").fit(kernel, labels, sample_weight=weights)
        owner = labels[machine.support_]
        columns = [
            machine.dual_coef_[j - 1] * (owner == i) + machine.dual_coef_[i] * (owner == j) for i, j in self._pairs()
        ]
        sign = -1 if len(self.classes_) == 2 else 1  # scikit-learn flips the two-class case
        return rows[machine.support_], sign * np.column_stack(columns), sign * machine.intercept_

    def _solve_on_landmarks(
        self, X: np.ndarray, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Nyström features, and one pass over the clips for all pairs' normal equations."""
        support = np.random.default_rng(0).choice(rows, _LANDMARKS, replace=False)
        values, vectors = np.linalg.eigh(self._kernel(X[support], X[support]).astype(np.float64))
        useful = values > 1e-5 * values[-1]
        basis = (vectors[:, useful] / np.sqrt(values[useful])).astype(np.float32)
        size = basis.shape[1] + 1
        scatter, sums = np.zeros((len(self.classes_), size, size), np.float32), np.zeros((len(self.classes_), size))
        for label in range(len(self.classes_)):
            own = np.flatnonzero(labels == label)
            for chunk in np.array_split(own, 1 + len(own) // _CHUNK):
                mapped = np.pad(self._kernel(X[rows[chunk]], X[support]) @ basis, ((0, 0), (0, 1)), constant_values=1)
                scatter[label] += mapped.T * weights[chunk].astype(np.float32) @ mapped
                sums[label] += weights[chunk] @ mapped
        ridge = np.eye(size) / self.C
        solved = np.column_stack(
            [np.linalg.solve(scatter[i] + scatter[j] + ridge, sums[i] - sums[j]) for i, j in self._pairs()]
        )
        return support, basis @ solved[:-1], solved[-1]
