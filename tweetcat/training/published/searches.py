"""The classifiers of `coset-svm`, each with its grid."""

from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from tweetcat.models.published.bags import squared_lengths
from tweetcat.models.published.estimators import Linear, Margins, RbfSvm, squared_distances
from tweetcat.models.published.forest import Forest
from tweetcat.training.published.classifiers import fit_kernel_svms, forest_of

TREES = 200

Truth = NDArray[np.bool_]
Point = TypeVar("Point")


class Search(Protocol[Point]):
    def trial(self, rows: csr_array, truth: Truth, test: csr_array) -> dict[Point, Margins]:
        """The margins of the test rows at each point of the grid."""

    def fit(self, rows: csr_array, truth: Truth, point: Point) -> RbfSvm | Forest: ...


class SvmPoint(NamedTuple):
    gamma: float
    c: float


class SvmSearch:
    GAMMAS, CS = (0.03, 0.1, 0.3), (1.0, 3.0, 10.0)

    def trial(self, rows: csr_array, truth: Truth, test: csr_array) -> dict[SvmPoint, Margins]:
        distances, test_distances = (squared_distances(side, rows, squared_lengths(rows)) for side in (rows, test))
        margins: dict[SvmPoint, Margins] = {}
        for gamma in self.GAMMAS:
            kernel, test_kernel = np.exp(-gamma * distances), np.exp(-gamma * test_distances)
            margins |= {SvmPoint(gamma, c): fit_kernel_svms(kernel, truth, c).margins(test_kernel) for c in self.CS}
        return margins

    def fit(self, rows: csr_array, truth: Truth, point: SvmPoint) -> RbfSvm:
        kernel = np.exp(-point.gamma * squared_distances(rows, rows, squared_lengths(rows)))
        dual = fit_kernel_svms(kernel, truth, point.c)
        support = dual.weights.any(axis=1)
        return RbfSvm(rows[support], point.gamma, Linear(dual.weights[support], dual.bias))


class ForestPoint(NamedTuple):
    max_features: str
    min_samples_leaf: int


@dataclass(frozen=True)
class ForestSearch:
    estimator: Any
    seed: int

    def trial(self, rows: csr_array, truth: Truth, test: csr_array) -> dict[ForestPoint, Margins]:
        grid = (ForestPoint(*point) for point in product(("sqrt", "log2"), (2, 5)))
        return {point: self.fit(rows, truth, point).margins(test) for point in grid}

    def fit(self, rows: csr_array, truth: Truth, point: ForestPoint) -> Forest:
        forest = self.estimator(n_estimators=TREES, class_weight="balanced", random_state=self.seed, **point._asdict())
        return forest_of(forest.fit(rows, truth.argmax(axis=1)))


def search_for(classifier: str, seed: int) -> Search[Any]:
    forests = {"random-forest": RandomForestClassifier, "extra-trees": ExtraTreesClassifier}
    return ForestSearch(forests[classifier], seed) if classifier in forests else SvmSearch()
