"""The stored arrays score as the scikit-learn estimators that they came from."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from tweetcat.models.published.bags import unit
from tweetcat.models.published.estimators import Neighbour
from tweetcat.training.published.classifiers import forest_of, gaussian_of, linear_of
from tweetcat.training.published.searches import SvmPoint, SvmSearch


@pytest.fixture(params=[2, 4], ids=["two labels", "four labels"])
def sample(request):
    random = np.random.default_rng(0)
    dense = random.random((200, 20), np.float32) * (random.random((200, 20)) < 0.5)
    rows, labels = unit(csr_array(dense)), dense[:120, : request.param].argmax(axis=1)
    return rows[:120], labels, labels[:, None] == np.arange(request.param), rows[120:]


def test_linear(sample):
    rows, labels, _, test = sample
    model = LogisticRegression().fit(rows, labels)
    assert_allclose(softmax(linear_of(model).margins(test), axis=1), model.predict_proba(test), atol=1e-5)


def test_gaussian(sample):
    rows, labels, _, test = sample
    model = GaussianNB(var_smoothing=0.1).fit(rows.toarray(), labels)
    assert_allclose(softmax(gaussian_of(model).margins(test), axis=1), model.predict_proba(test.toarray()), atol=1e-4)


def test_neighbour(sample):
    rows, labels, truth, test = sample
    expected = KNeighborsClassifier(1).fit(rows, labels).predict_proba(test)
    assert_allclose(softmax(Neighbour(rows, truth).margins(test), axis=1), expected)


@pytest.mark.parametrize("estimator", [RandomForestClassifier, ExtraTreesClassifier])
def test_forest(sample, estimator):
    rows, labels, _, test = sample
    model = estimator(10, min_samples_leaf=2, class_weight="balanced", random_state=0).fit(rows, labels)
    assert_allclose(forest_of(model).probabilities(test), model.predict_proba(test), atol=1e-6)


def test_rbf_svm(sample):
    rows, _, truth, test = sample
    svms = [SVC(gamma=0.3, C=3, class_weight="balanced").fit(rows.toarray(), applies) for applies in truth.T]
    expected = np.column_stack([svm.decision_function(test.toarray()) for svm in svms])
    assert_allclose(SvmSearch().fit(rows, truth, SvmPoint(0.3, 3)).margins(test), expected, atol=0.005)
