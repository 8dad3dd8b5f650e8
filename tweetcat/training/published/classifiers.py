"""Fitting with scikit-learn, and keeping only the arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from tweetcat.models.published.estimators import Gaussian, Linear
from tweetcat.models.published.forest import LEAF, Forest


def linear_of(model: Any) -> Linear:
    """Of two labels, scikit-learn keeps only the second one's lead."""
    weights, bias = model.coef_.T.astype(np.float64), model.intercept_.astype(np.float64)
    halves = np.array([-0.5, 0.5] if len(bias) == 1 else [1.0])
    return Linear(weights * halves, bias * halves)


def gaussian_of(model: GaussianNB) -> Gaussian:
    means, variances = model.theta_.T.astype(np.float64), model.var_.T.astype(np.float64)
    bias = np.log(model.class_prior_) - (means**2 / variances + np.log(2 * np.pi * variances)).sum(axis=0) / 2
    return Gaussian(Linear(means / variances, bias), Linear(-0.5 / variances, np.zeros_like(bias)))


def forest_of(model: Any) -> Forest:
    trees = [estimator.tree_ for estimator in model.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.vstack([np.column_stack([tree.children_left, tree.children_right]) for tree in trees])
    return Forest(
        roots.astype(np.int32),
        np.where(children < 0, LEAF, children + roots.repeat(sizes)[:, None]).astype(np.int32),
        np.concatenate([tree.feature for tree in trees]).clip(min=0).astype(np.int32),
        np.concatenate([tree.threshold for tree in trees]),
        np.vstack([tree.value[:, 0] for tree in trees]).astype(np.float32),
    )


def fit_kernel_svms(kernel: NDArray[np.float64], truth: NDArray[np.bool_], c: float) -> Linear:
    """One class-balanced SVM a label, as weights on the kernel's columns."""
    dual = Linear(np.zeros(truth.shape), np.zeros(truth.shape[1]))
    for column, applies in enumerate(truth.T):
        svm = SVC(C=c, kernel="precomputed", class_weight="balanced").fit(kernel, applies)
        dual.weights[svm.support_, column], dual.bias[column] = svm.dual_coef_[0], svm.intercept_[0]
    return dual


def oversampled(applies: NDArray[np.bool_], seed: int) -> NDArray[np.intp]:
    """How many times each row counts, once the smaller side is repeated until it matches the larger."""
    smaller, larger = sorted((np.flatnonzero(applies), np.flatnonzero(~applies)), key=len)
    repeated = np.resize(np.random.default_rng(seed).permutation(smaller), len(larger))
    return np.bincount(np.append(larger, repeated))
