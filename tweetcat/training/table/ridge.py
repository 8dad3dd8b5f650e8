"""Kernel ridge regression, from texts' similarities to a margin for each label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.kernel_ridge import KernelRidge

from tweetcat.models.kernels import Floats
from tweetcat.training.corpus import Rows
from tweetcat.training.recipe import Progress, silently
from tweetcat.training.table.features import Features, Mix

SHARD = 7_500
"""Memory grows with the square of the rows, so a larger corpus is fitted in parts, which are averaged."""


class Ridge(NamedTuple):
    mix: Mix
    penalty: float
    shard: int | None = None


class Fit(NamedTuple):
    duals: Floats
    """A weight for each text and label, from all the rows."""
    margins: Floats
    """For the rows of each test fold, from its training rows alone."""


def signs(truth: NDArray[np.bool_]) -> Floats:
    return np.where(truth, np.float32(1), np.float32(-1))


def balance(truth: NDArray[np.bool_]) -> Floats:
    """Row weights, 1 on average, that lift rare labels part of the way to equal standing."""
    weights = (truth / np.sqrt(truth.sum(axis=0).clip(min=1))).max(axis=1)
    return np.asarray(weights / weights.mean(), np.float32)


def solve(similarity: Floats, targets: Floats, weights: Floats, rows: Rows, penalty: float) -> Floats:
    """The duals, which are zero outside `rows`. The margins are `similarity @ duals`."""
    duals = np.zeros_like(targets)
    ridge = KernelRidge(alpha=penalty, kernel="precomputed")
    duals[rows] = ridge.fit(similarity[np.ix_(rows, rows)], targets[rows], sample_weight=weights[rows]).dual_coef_
    return duals


def cross_fit(
    features: Features,
    ridge: Ridge,
    targets: Floats,
    weights: Floats,
    splits: Sequence[tuple[Rows, Rows]],
    progress: Progress = silently,
) -> Fit:
    """Fit once for each fold and once on everything. Rows of weight zero take no part."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(weights))
    shards = np.array_split(rows, -(-len(rows) // (ridge.shard or SHARD)))
    trainings = [*(training for training, _ in splits), rows]
    duals = np.zeros((len(targets), len(trainings), targets.shape[1]), np.float32)
    for shard in shards:
        similarity = features.similarity(shard, ridge.mix)
        for turn in progress(range(len(trainings)), "Fitting"):
            inside = np.flatnonzero(np.isin(shard, trainings[turn]))
            fitted = solve(similarity, targets[shard], weights[shard], inside, ridge.penalty / len(shards) ** 0.5)
            duals[shard, turn] = fitted / len(shards)
        del similarity
    by_fold = features.margins(duals.reshape(len(duals), -1), ridge.mix).reshape(duals.shape)
    margins = np.zeros_like(targets)
    for turn, (_, test) in enumerate(splits):
        margins[test] = by_fold[test, turn]
    return Fit(duals[:, -1], margins)
