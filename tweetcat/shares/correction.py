"""From the scores of a window's posts to the mix of topics that best explains them.

Posts with similar scores fall into one *cell*, so a window is a histogram of whole numbers: the same in any order,
and a deleted post can be taken out again. A bundle's held-out rows tell how each *class* of post spreads over the
cells, and expectation-maximisation finds the mix of classes under which the histogram is most likely. A class is a
label, a common set of labels in a multi-label bundle, or the off-topic posts of a bundle with a gate.

Doing that again on draws of the held-out rows and of the window gives the intervals.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

OTHER = "other"
DRAWS = 200
MOST_CELLS = 512

_CELLS_PER_CLASS = 10
_FEWEST_ROWS = 10  # A rarer set of labels is no class of its own.
_MOST_SETS = 40
_SMOOTHING = 0.8  # How far a cell's few held-out rows give way to their recalibrated scores.
_ROUNDS = 40

Floats = NDArray[np.floating]


@dataclass(frozen=True, eq=False)
class Correction:
    labels: tuple[str, ...]
    centres: Floats
    """(cell, label), as square roots of scores, which spreads out the many scores near zero."""
    spreads: Floats
    """(cell, 1 + DRAWS, class): the chance that a post of a class falls in a cell. The best guess, then draws."""
    members: Floats
    """(class, label): the fraction of a class's posts that have a label."""
    topical: Floats
    """(class,): the fraction that have any label but `other`."""

    @classmethod
    def fit(
        cls, labels: tuple[str, ...], scores: Floats, truth: NDArray[np.bool_], off_topic: Floats, multi_label: bool
    ) -> "Correction":
        """Learn from the scores of posts that the model had not seen. Those in `off_topic` count as `other`."""
        # One made-up row for each label, so that a label without held-out rows is uncertain rather than impossible.
        alone = np.eye(len(labels), dtype=np.bool_)
        scores, truth = np.vstack([scores, 0.9 * alone + 0.1 / len(labels)]), np.vstack([truth, alone])
        classes = _classes(truth)
        members = classes.T @ truth / classes.sum(axis=0)[:, None]
        topical = classes.T @ truth[:, np.array(labels) != OTHER].any(axis=1) / classes.sum(axis=0)
        smoothed = (1 - _SMOOTHING) * classes + _SMOOTHING * _recalibrate(scores, classes, members, multi_label)
        if len(off_topic) and OTHER in labels:
            scores = np.vstack([scores, off_topic])
            classes, smoothed = (block_diag(rows, np.ones((len(off_topic), 1))) for rows in (classes, smoothed))
            members, topical = np.vstack([members, alone[labels.index(OTHER)]]), np.append(topical, 0)

        random = np.random.default_rng(0)
        centres = _centres(scores, classes, random)
        rows = _sum_by(_nearest(centres, scores), smoothed, len(centres))
        draws = random.gamma(rows[:, None], size=(len(rows), DRAWS, rows.shape[1]))
        spreads = np.concatenate([rows[:, None], draws], axis=1) + 1e-3
        return cls(labels, centres, (spreads / spreads.sum(axis=0)).astype(np.float32), members, topical)

    def cells(self, scores: Floats) -> NDArray[np.intp]:
        return _nearest(self.centres, scores)

    def mixes(self, histogram: Floats) -> Floats:
        """(1 + DRAWS, class): the likeliest mix for these posts per cell, and then draws of what it might be."""
        cells, classes = np.flatnonzero(histogram), len(self.members)
        random = np.random.default_rng(0)  # The same posts always give the same figures.
        posts = np.vstack([histogram[cells], random.gamma(histogram[cells], size=(DRAWS, len(cells)))])
        # Half a post of each class, Jeffreys' prior, keeps a handful of posts from ruling a topic out.
        prior = np.vstack([np.zeros(classes), random.gamma(min(0.5, 4 / classes), size=(DRAWS, classes))])
        posts, prior = posts.astype(np.float32)[:, :, None], prior.astype(np.float32)[:, :, None]
        spreads = np.ascontiguousarray(self.spreads[cells].transpose(1, 0, 2))
        mix: Floats = np.ones_like(prior)
        for _ in range(_ROUNDS):
            mix = mix * (spreads.mT @ (posts / (spreads @ mix))) + prior + 1e-9
        mix /= mix.sum(axis=1, keepdims=True)
        return mix[:, :, 0]


def _classes(truth: NDArray[np.bool_]) -> Floats:
    """(row, class), one-hot. A row with a rare set of labels joins the class of its rarest label."""
    _, sets, sizes = np.unique(truth, axis=0, return_inverse=True, return_counts=True)
    common = (sizes >= max(_FEWEST_ROWS, np.sort(sizes)[-_MOST_SETS:][0]))[sets] & (truth.sum(axis=1) != 1)
    rarest = (truth / truth.sum(axis=0)).argmax(axis=1)
    _, classes = np.unique(np.where(common, truth.shape[1] + sets, rarest), return_inverse=True)
    return np.eye(classes.max() + 1)[classes]


def _recalibrate(scores: Floats, classes: Floats, members: Floats, multi_label: bool) -> Floats:
    """Each row's chance of each class, after fitting one temperature and a bias per class."""
    evidence = np.log(scores + 1e-3) @ members.T
    if multi_label:
        evidence += np.log(1 - scores + 1e-3) @ (1 - members.T)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(weights[0] * evidence + weights[1:], axis=1)
        errors = np.exp(logs) - classes
        return -(logs * classes).sum(), np.append((errors * evidence).sum(), errors.sum(axis=0))

    weights = minimize(loss, np.append(1.0, np.zeros(len(members))), jac=True, method="L-BFGS-B").x
    chances: Floats = softmax(weights[0] * evidence + weights[1:], axis=1)
    return chances


def _centres(scores: Floats, classes: Floats, random: np.random.Generator) -> Floats:
    """k-means, started from as many rows of each class, so that a rare class gets cells too."""
    each = min(_CELLS_PER_CLASS, MOST_CELLS // classes.shape[1])
    roots = np.sqrt(scores)
    centres: Floats = roots[np.concatenate([random.permutation(np.flatnonzero(rows))[:each] for rows in classes.T])]
    for _ in range(10):
        _, cells, sizes = np.unique(_nearest(centres, scores), return_inverse=True, return_counts=True)
        centres = _sum_by(cells, roots, len(sizes)) / sizes[:, None]
    return centres


def _nearest(centres: Floats, scores: Floats) -> NDArray[np.intp]:
    cells: NDArray[np.intp] = ((centres**2).sum(axis=1) - np.sqrt(scores) @ (2 * centres.T)).argmin(axis=1)
    return cells


def _sum_by(groups: NDArray[np.intp], rows: Floats, count: int) -> Floats:
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])
