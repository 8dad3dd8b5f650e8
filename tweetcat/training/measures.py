"""How well labels and probabilities agree with the truth. Arrays have one row per post and one column per label."""

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.bool_]

_BINS = 10


def measure(truth: Labels, decided: Labels) -> dict[str, float]:
    """Macro-F1, and the five multi-label measures of the TASS paper. With one label a post, most equal accuracy."""
    both, either = truth & decided, truth | decided
    exact = (truth == decided).all(axis=1).mean()
    scores = {
        "macro_f1": macro_f1(truth, decided),
        "accuracy": exact,
        "hamming_loss": (truth != decided).mean(),
        "label_based_accuracy": (both.sum(axis=1) / either.sum(axis=1).clip(min=1)).mean(),
        "exact_match": exact,
        "at_least_one": both.any(axis=1).mean(),
        "match_all": (both == truth).all(axis=1).mean(),
    }
    return {name: float(score) for name, score in scores.items()}


def macro_f1(truth: Labels, decided: Labels) -> float:
    """Over the labels that are true of some post or were given to one, as in scikit-learn."""
    scores = label_f1(truth, decided)
    return float(scores[~np.isnan(scores)].mean())


def label_f1(truth: Labels, decided: Labels) -> NDArray[np.floating]:
    """Each label's F1, NaN where the label does not occur."""
    uses = truth.sum(axis=0) + decided.sum(axis=0)
    return np.where(uses, 2 * (truth & decided).sum(axis=0) / np.maximum(uses, 1), np.nan)


def calibration_error(truth: Labels, probabilities: NDArray[np.floating], multi_label: bool) -> float:
    """The expected gap between a score and how often it is right, in ten bins: of the top label, or of every label."""
    if multi_label:
        scores, right = probabilities.ravel(), truth.ravel()
    else:
        scores, right = probabilities.max(axis=1), truth[np.arange(len(truth)), probabilities.argmax(axis=1)]
    bins = (scores * _BINS).astype(np.intp).clip(max=_BINS - 1)
    return float(np.abs(np.bincount(bins, weights=scores - right)).sum() / len(scores))
