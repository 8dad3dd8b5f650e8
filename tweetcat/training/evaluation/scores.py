"""One bundle's scores on one labelled file."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tweetcat.training.evaluation.answers import Answers
from tweetcat.training.evaluation.resampling import Interval, bootstrap, interval
from tweetcat.training.measures import calibration_error, label_f1, measure


@dataclass(frozen=True)
class LabelScores:
    rows: int
    precision: float
    recall: float
    f1: float
    f1_interval: Interval


@dataclass(frozen=True)
class Evaluation:
    model: str
    rows: int
    multi_label: bool
    measures: dict[str, float]
    intervals: dict[str, Interval]
    calibration_error: float | None
    labels: dict[str, LabelScores]
    """Those that are true of some row or were given to one."""
    seen_in_training: int
    unlabelled: int
    unknown_labels: list[str]


def evaluate(answers: Answers, seed: int = 0) -> Evaluation:
    truth, decided, judged = answers.corpus.truth, answers.decided, answers.judged
    draws = [(measure(*drawn), label_f1(*drawn)) for drawn in bootstrap([truth, decided], answers.fingerprints, seed)]
    measures = measure(truth, decided)
    error = None
    if judged.any():
        error = calibration_error(truth[judged], answers.probabilities[judged], answers.bundle.multi_label)
    return Evaluation(
        model=answers.bundle.id,
        rows=len(truth),
        multi_label=answers.multi_label,
        measures=measures,
        intervals={name: interval([scores[name] for scores, _ in draws]) for name in measures},
        calibration_error=error,
        labels=_by_label(answers, np.array([f1 for _, f1 in draws])),
        seen_in_training=int(answers.seen.sum()),
        unlabelled=int((~judged).sum()),
        unknown_labels=answers.unknown_labels,
    )


def _by_label(answers: Answers, f1_draws: NDArray[np.floating]) -> dict[str, LabelScores]:
    truth, decided = answers.corpus.truth, answers.decided
    rows, given, hits = (array.sum(axis=0).tolist() for array in (truth, decided, truth & decided))
    f1 = label_f1(truth, decided)
    return {
        label: LabelScores(
            rows=rows[column],
            precision=hits[column] / max(given[column], 1),
            recall=hits[column] / max(rows[column], 1),
            f1=float(f1[column]),
            f1_interval=interval(f1_draws[:, column]),
        )
        for column, label in enumerate(answers.corpus.labels)
        if rows[column] or given[column]
    }
