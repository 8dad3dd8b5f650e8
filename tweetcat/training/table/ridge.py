"""Class-balanced kernel ridge regression, from texts' similarities to a margin for each label."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from sklearn.kernel_ridge import KernelRidge

from tweetcat.models.word_table import Floats
from tweetcat.training.corpus import Rows


def balance(truth: NDArray[np.bool_]) -> Floats:
    """Row weights, 1 on average, that lift rare labels part of the way to equal standing."""
    weights = (truth / np.sqrt(truth.sum(axis=0).clip(min=1))).max(axis=1)
    return np.asarray(weights / weights.mean(), np.float32)


def fit_duals(similarity: Floats, truth: NDArray[np.bool_], weights: Floats, rows: Rows, penalty: float) -> Floats:
    """A weight for each text and label, zero outside `rows`. The margins are `similarity @ duals`."""
    duals = np.zeros(truth.shape, np.float32)
    ridge = KernelRidge(alpha=penalty, kernel="precomputed")
    targets = np.where(truth[rows], np.float32(1), np.float32(-1))
    duals[rows] = ridge.fit(similarity[np.ix_(rows, rows)], targets, sample_weight=weights[rows]).dual_coef_
    return duals


def held_out_margins(
    similarity: Floats, truth: NDArray[np.bool_], weights: Floats, splits: Iterable[tuple[Rows, Rows]], penalty: float
) -> Floats:
    margins = np.zeros(truth.shape, np.float32)
    for training, test in splits:
        margins[test] = similarity[test] @ fit_duals(similarity, truth, weights, training, penalty)
    return margins
