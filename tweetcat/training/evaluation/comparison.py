"""A paired test of two bundles on the same posts."""

from dataclasses import dataclass

import numpy as np

from tweetcat.training.evaluation.answers import Answers
from tweetcat.training.evaluation.resampling import DRAWS, Interval, bootstrap, interval, swaps
from tweetcat.training.measures import Labels, measure

SIGNIFICANCE = 0.05
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Difference:
    first: float
    second: float
    difference: float
    """The second minus the first."""
    interval: Interval
    p_value: float
    """How often swapping the two bundles' answers at random gives a difference this large, in either direction."""


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    rows: int
    multi_label: bool
    seen_in_training: int
    """Rows that either bundle trained on. They are left out, unless that would leave nothing."""
    unknown_labels: dict[str, list[str]]
    only_first_right: int
    only_second_right: int
    measures: dict[str, Difference]
    fair: bool
    better: str | None
    """The bundle with the higher macro-F1, if the test is fair and chance does not explain the gap."""


def compare(first: Answers, second: Answers, seed: int = 0) -> Comparison:
    seen = first.seen | second.seen
    if fair := not seen.all():
        first, second = first.select(~seen), second.select(~seen)
    measures = _differences(first, second, seed)
    macro_f1 = measures["macro_f1"]
    ahead = second if macro_f1.difference > 0 else first
    first_right, second_right = ((each.decided == each.corpus.truth).all(axis=1) for each in (first, second))
    return Comparison(
        first=first.bundle.id,
        second=second.bundle.id,
        rows=len(first.corpus),
        multi_label=first.multi_label or second.multi_label,
        seen_in_training=int(seen.sum()),
        unknown_labels={each.bundle.id: each.unknown_labels for each in (first, second) if each.unknown_labels},
        only_first_right=int((first_right & ~second_right).sum()),
        only_second_right=int((second_right & ~first_right).sum()),
        measures=measures,
        fair=fair,
        better=ahead.bundle.id if fair and macro_f1.p_value < SIGNIFICANCE else None,
    )


def _differences(first: Answers, second: Answers, seed: int) -> dict[str, Difference]:
    truth, pair, prints = np.asfortranarray(first.corpus.truth), (first.decided, second.decided), first.fingerprints
    before, after = (measure(truth, decided) for decided in pair)
    gaps = _gaps(truth, *pair)
    drawn = np.array([_gaps(*arrays) for arrays in bootstrap([truth, *pair], prints, seed)])
    by_chance = np.array([_gaps(truth, *swapped) for swapped in swaps(*pair, prints, seed)])
    as_large = (np.abs(by_chance) >= np.abs(gaps) - _ROUNDING).sum(axis=0).tolist()
    return {
        # The answers as they really fell count as one more draw, so p is never zero.
        name: Difference(before[name], after[name], gap, interval(draws), (count + 1) / (DRAWS + 1))
        for name, gap, draws, count in zip(before, gaps, drawn.T, as_large, strict=True)
    }


def _gaps(truth: Labels, first: Labels, second: Labels) -> list[float]:
    before = measure(truth, first)
    return [score - before[name] for name, score in measure(truth, second).items()]
