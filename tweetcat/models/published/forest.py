"""A random forest or extra trees, as arrays over the nodes of all its trees."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tweetcat.errors import BundleError
from tweetcat.models.published.estimators import Margins
from tweetcat.models.published.stored import LARGE, bounded
from tweetcat.models.scorer import Parts

LEAF = -1


@dataclass(frozen=True)
class Forest:
    roots: NDArray[np.int32]
    children: NDArray[np.int32]
    """Left and right, or `LEAF` twice. A row goes right where its feature is above the threshold."""
    features: NDArray[np.int32]
    thresholds: NDArray[np.float64]
    votes: NDArray[np.float32]
    """Each node's probability of each label."""

    def margins(self, rows: csr_array) -> Margins:
        return np.log(self.probabilities(rows) + 0.001)

    def probabilities(self, rows: csr_array) -> NDArray[np.floating]:
        """Every row walks down every tree at once, a level at a time."""
        values, trees = rows.toarray(), len(self.roots)
        nodes = np.tile(self.roots, len(values))
        walking = np.arange(len(nodes))
        while len(walking := walking[self.children[nodes[walking], 0] != LEAF]):
            at = nodes[walking]
            right = values[walking // trees, self.features[at]] > self.thresholds[at]
            nodes[walking] = self.children[at, right.astype(np.intp)]
        return np.asarray(self.votes[nodes.reshape(-1, trees)].mean(axis=1, dtype=np.float64))

    def parts(self, name: str) -> Parts:
        return {f"{name}_{field}": values for field, values in vars(self).items()}

    @classmethod
    def load(cls, parts: Parts, name: str, width: int, label_count: int) -> Self:
        votes = bounded(parts, f"{name}_votes", np.float32, 0, 1, None, label_count)
        nodes = len(votes)
        roots = bounded(parts, f"{name}_roots", np.int32, 0, nodes - 1, None)
        children = bounded(parts, f"{name}_children", np.int32, LEAF, nodes - 1, nodes, 2)
        # A child that came before its parent could make a loop, and the walk would never end.
        if not len(roots) or not ((children[:, 0] == LEAF) | (children.min(axis=1) > np.arange(nodes))).all():
            raise BundleError(f"{name}_children.npy does not hold trees")
        features = bounded(parts, f"{name}_features", np.int32, 0, width - 1, nodes)
        thresholds = bounded(parts, f"{name}_thresholds", np.float64, -LARGE, LARGE, nodes)
        return cls(roots, children, features, thresholds, votes)
