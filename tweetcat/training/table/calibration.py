"""Margins to probabilities. The map is linear, so it folds into the table and costs nothing when serving."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax

from tweetcat.models.kernels import Numbers
from tweetcat.models.word_table import to_probabilities
from tweetcat.training.corpus import Rows

_SLOPE = 2.0  # The usual ratio of logit to ridge margin, from which few rows give little reason to depart.
_OWN, _CROSS = 0.2, 3.0  # The penalties on departing: for a label's own margin, and for those of the others.


class Calibration(NamedTuple):
    """A margin times `matrix`, plus `bias`, is a logit."""

    matrix: Numbers
    bias: Numbers
    held_out_logits: Numbers
    """Each fold's, from a calibration fitted to the other folds."""


def calibrate(
    margins: NDArray[np.floating], truth: NDArray[np.bool_], multi_label: bool, splits: Sequence[tuple[Rows, Rows]]
) -> Calibration:
    inputs, logits = np.column_stack([margins, np.ones(len(margins))]), np.zeros(truth.shape)
    for training, test in splits:
        logits[test] = inputs[test] @ _regress(inputs[training], truth[training], multi_label)
    fitted = _regress(inputs, truth, multi_label)
    return Calibration(fitted[:-1], fitted[-1], logits)


def log_loss(logits: Numbers, truth: NDArray[np.bool_], multi_label: bool) -> float:
    logs = log_expit(np.where(truth, logits, -logits)) if multi_label else log_softmax(logits, axis=1) * truth
    return float(-logs.sum())


def _regress(inputs: Numbers, truth: NDArray[np.bool_], multi_label: bool) -> Numbers:
    """Logistic regression. scikit-learn's shrinks towards zero, and so would scramble a small corpus's margins."""
    own = np.eye(inputs.shape[1], truth.shape[1])
    penalties = np.where(own, _OWN, _CROSS)
    penalties[-1] = _OWN

    def loss(flat: Numbers) -> tuple[float, Numbers]:
        change = flat.reshape(own.shape)
        logits = inputs @ (_SLOPE * own + change)
        slope = inputs.T @ (to_probabilities(logits, multi_label) - truth) + penalties * change
        return log_loss(logits, truth, multi_label) + (penalties * change**2).sum() / 2, slope.ravel()

    best = minimize(loss, np.zeros(own.size), jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
    return np.asarray(_SLOPE * own + best.x.reshape(own.shape))
