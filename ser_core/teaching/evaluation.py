"""Lessons on reading a score."""

from functools import lru_cache

import numpy as np

from ser_core.evaluation.metrics import accuracy, confusion, precisions, recalls, uar
from ser_core.figures.results import confusion_chart
from ser_core.figures.style import MUTED, bars, lines
from ser_core.figures.table import percent
from ser_core.teaching.lesson import Board, Control, Lesson
from ser_core.teaching.material import Material

_GAMMAS = (0.01, 0.1, 0.5, 2, 8, 32)
_LEAKS = (0, 25, 50, 100)
_SCORE_AXIS = {"tickformat": ".0%", "range": [0, 1.05]}


def _matrix(material: Material, favour: float) -> Board:
    tested = material.examples(material.split.test)
    probabilities = material.fit("svm").probabilities(tested)
    probabilities[:, 0] *= favour
    matrix = confusion(tested.labels, probabilities.argmax(axis=1), len(material.labels))
    finding = (
        f"Favoured {favour:g} times, {material.labels[0]} has a recognition rate of "
        f"{percent(recalls(matrix)[0])}% and a precision of {percent(precisions(matrix)[0])}%."
    )
    return Board(finding, {"Held-out clips": confusion_chart(matrix, material.labels)})


def _imbalance(material: Material, times: int) -> Board:
    matrix = material.confusion(material.fit("svm"))
    common = int(matrix.sum(axis=1).argmax())
    matrix[common] *= times
    lazy = np.zeros_like(matrix)
    lazy[:, common] = matrix.sum(axis=1)
    figures = {
        title: bars({"accuracy": float(accuracy(each)), "UAR": float(uar(each))}, top=1)
        for title, each in [("The SVM", matrix), ("A model that always gives the commonest answer", lazy)]
    }
    return Board(
        f"With {accuracy(lazy):.0%} of the test clips being {material.labels[common]}, "
        "doing nothing has that accuracy.",
        figures,
    )


def _overfitting(material: Material, gamma: float) -> Board:
    models = [material.fit("svm", gamma=each) for each in _GAMMAS]
    sides = {"training clips": material.split.train, "held-out clips": material.split.test}
    curves = {
        name: (_GAMMAS, [float(uar(material.confusion(model, rows))) for model in models])
        for name, rows in sides.items()
    }
    chart = lines(curves, x="γ", y="UAR", xaxis={"type": "log", "tickvals": _GAMMAS}, yaxis=_SCORE_AXIS).add_vline(
        gamma, line={"color": MUTED}
    )
    seen, unseen = (scores[_GAMMAS.index(gamma)] for _, scores in curves.values())
    return Board(
        f"At γ = {gamma:g} it scores {seen:.0%} on clips that it has seen, and {unseen:.0%} on new ones.",
        {"Score against flexibility": chart},
    )


@lru_cache(maxsize=8)
def _leak_scores(material: Material) -> np.ndarray:
    """The test speakers' clips are swapped in, so that the training set keeps its size."""
    rng, matrices = np.random.default_rng(0), []
    for split in material.splits:
        test, spare = np.array_split(rng.permutation(split.test), 2)
        train = rng.permutation(split.train)
        swapped = [spare[: len(spare) * each // 100] for each in _LEAKS]
        matrices.append(
            [material.confusion(material.fit("svm", train=np.append(own, train[len(own) :])), test) for own in swapped]
        )
    return uar(np.sum(matrices, axis=0))


def _leak(material: Material, share: int) -> Board:
    scores = _leak_scores(material)
    chart = lines({"UAR": (_LEAKS, scores)}, x="Share let in, %", y="UAR", yaxis={"tickformat": ".0%"}).add_vline(
        share, line={"color": MUTED}
    )
    finding = (
        f"The same test clips score {scores[0]:.0%} with none of their speakers' other clips in training, and "
        f"{scores[_LEAKS.index(share)]:.0%} with {share}% of them."
    )
    if len(material.corpus.speakers) < 2:
        finding += " This corpus names too few speakers to show the effect."
    return Board(finding, {"Score against leakage": chart})


LESSONS = [
    Lesson(
        "Reading a confusion matrix",
        "Rows are the true emotions and columns the answers, so the diagonal is right and the rest shows what is "
        "mistaken for what. Along a row you get the recognition rate; down a column, the precision. Make the model "
        "favour the first emotion, and one rises as the other falls.",
        r"\text{recall}_i = \frac{n_{ii}}{\sum_j n_{ij}}, \qquad \text{precision}_j = \frac{n_{jj}}{\sum_i n_{ij}}",
        [Control("Favour the first emotion", (0.01, 0.1, 1, 10, 100, 1000), 1)],
        _matrix,
    ),
    Lesson(
        "UAR against accuracy",
        "Accuracy counts clips, so the commonest emotion dominates it. Unweighted average recall counts emotions, "
        "each the same. Make one emotion common, and see which of the two a useless model can fool.",
        r"\text{UAR} = \frac1K \sum_{i=1}^{K} \text{recall}_i",
        [Control("Times as common", (1, 2, 5, 10, 20, 50), 1)],
        _imbalance,
    ),
    Lesson(
        "Overfitting",
        "A flexible model can learn its training clips by heart without learning the emotions. Its score on those "
        "clips then keeps rising while its score on new ones falls. Only held-out clips tell the truth.",
        r"\text{gap} = \text{UAR}_{\text{training}} - \text{UAR}_{\text{held out}}",
        [Control("γ of the SVM", _GAMMAS, 0.5)],
        _overfitting,
    ),
    Lesson(
        "Why mixing speakers flatters",
        "Each person acts an emotion in their own way. A model that has heard the test speakers can recognise their "
        "habits, which is no help with a stranger. Let some of their other clips into training and watch the score.",
        r"\text{speakers}(\text{training}) \cap \text{speakers}(\text{test}) = \varnothing",
        [Control("Share of the test speakers' other clips let in, %", _LEAKS, 50)],
        _leak,
    ),
]
