"""Margins to probabilities. The map is linear, so it folds into the table and costs nothing when serving."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

from tweetcat.training.corpus import Rows

Numbers = NDArray[np.floating]

_SLOPE = 2.0  # The usual ratio of logit to ridge margin, from which few rows give little reason to depart.
_OWN, _CROSS = 0.2, 3.0  # The penalties on departing: for a label's own margin, and for those of the others.


class Calibration(NamedTuple):
    matrix: Numbers
    bias: Numbers

    def logits(self, margins: Numbers) -> Numbers:
        return margins @ self.matrix + self.bias


def probabilities(logits: Numbers, multi_label: bool) -> Numbers:
    return np.asarray(expit(logits) if multi_label else softmax(logits, axis=1))


def log_loss(logits: Numbers, truth: NDArray[np.bool_], multi_label: bool) -> Numbers:
    """For each row."""
    logs = log_expit(np.where(truth, logits, -logits)) if multi_label else log_softmax(logits, axis=1) * truth
    return np.asarray(-logs.sum(axis=1))


def calibrate(
    margins: Numbers, truth: NDArray[np.bool_], multi_label: bool, weights: Numbers | None = None, slope: float = _SLOPE
) -> Calibration:
    """Logistic regression on held-out margins. Unlike scikit-learn's, it shrinks towards keeping their order."""
    inputs = np.column_stack([margins, np.ones(len(margins))])
    weights = np.ones(len(truth)) if weights is None else weights
    own = np.eye(inputs.shape[1], truth.shape[1])
    penalties = np.where(own, _OWN, _CROSS)
    penalties[-1] = _OWN

    def loss(flat: Numbers) -> tuple[float, Numbers]:
        change = flat.reshape(own.shape)
        logits = inputs @ (slope * own + change)
        errors = (probabilities(logits, multi_label) - truth) * weights[:, None]
        total = weights @ log_loss(logits, truth, multi_label) + (penalties * change**2).sum() / 2
        return float(total), (inputs.T @ errors + penalties * change).ravel()

    best = slope * own + minimize(loss, np.zeros(own.size), jac=True, method="L-BFGS-B").x.reshape(own.shape)
    return Calibration(best[:-1], best[-1])


def held_out_logits(
    margins: Numbers,
    truth: NDArray[np.bool_],
    multi_label: bool,
    weights: Numbers,
    splits: Iterable[tuple[Rows, Rows]],
    slope: float = _SLOPE,
) -> Numbers:
    """Each fold under a calibration fitted to the others."""
    logits = np.zeros(truth.shape)
    for training, test in splits:
        calibration = calibrate(margins[training], truth[training], multi_label, weights[training], slope)
        logits[test] = calibration.logits(margins[test])
    return logits
