import numpy as np
import pytest
from sklearn import metrics as reference

from ser_core.evaluation import metrics
from ser_core.evaluation.statistics import holm
from tests.evaluation.simulation import coverage, false_alarms


def test_scores_equal_scikit_learn():
    truth, predicted = np.random.default_rng(0).integers(0, 4, (2, 200))
    matrix = metrics.confusion(truth, predicted, 4)
    assert np.array_equal(matrix, reference.confusion_matrix(truth, predicted))
    assert metrics.uar(matrix) == pytest.approx(reference.balanced_accuracy_score(truth, predicted))
    assert metrics.precisions(matrix) == pytest.approx(reference.precision_score(truth, predicted, average=None))


def test_holm():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


@pytest.mark.parametrize("speakers", [5, 10])
def test_intervals_cover_at_their_stated_rate(speakers):
    assert 0.92 < coverage(speakers, 1000) < 0.98


@pytest.mark.parametrize("protocol", ["speaker", "loso", "paper"])
def test_the_paired_test_fires_at_about_its_stated_rate(protocol):
    assert 0.02 < false_alarms(protocol, 400) < 0.09
    assert false_alarms(protocol, 40, advantage=2) > 0.7
