"""How much of a score is chance.

Copies of a post are always drawn together: fifty retweets of one tweet are one piece of evidence, not fifty.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tweetcat.training.measures import Labels

DRAWS = 2000


@dataclass(frozen=True)
class Interval:
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.low:{spec}} to {self.high:{spec}}"


def bootstrap(arrays: Sequence[Labels], fingerprints: NDArray[np.uint64], seed: int) -> Iterator[list[Labels]]:
    """The arrays again and again, with the same posts drawn from each, with replacement."""
    posts, post_of_row = np.unique(fingerprints, return_inverse=True)
    random, rows = np.random.default_rng(seed), np.arange(len(fingerprints))
    # The measures run several times faster when each label's column is contiguous.
    by_label = [np.ascontiguousarray(array.T) for array in arrays]
    for _ in range(DRAWS):
        times = np.bincount(random.integers(len(posts), size=len(posts)), minlength=len(posts))
        drawn = rows.repeat(times[post_of_row])
        yield [columns.take(drawn, axis=1).T for columns in by_label]


def swaps(
    first: Labels, second: Labels, fingerprints: NDArray[np.uint64], seed: int
) -> Iterator[tuple[Labels, Labels]]:
    """Two bundles' answers again and again, with a coin tossed for each post to say whose answer is whose."""
    posts, post_of_row = np.unique(fingerprints, return_inverse=True)
    random = np.random.default_rng(seed)
    first, second = np.asfortranarray(first), np.asfortranarray(second)
    differ = first ^ second
    for _ in range(DRAWS):
        flips = differ & random.integers(2, size=len(posts), dtype=np.bool_)[post_of_row, None]
        yield first ^ flips, second ^ flips


def interval(draws: ArrayLike) -> Interval:
    """The middle 95%."""
    return Interval(*np.nanpercentile(np.asarray(draws), [2.5, 97.5]).tolist())
