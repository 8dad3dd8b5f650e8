"""Fitted classifiers as arrays. Each turns rows of features into margins: one column per label, higher is likelier."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tweetcat.models.published.bags import squared_lengths
from tweetcat.models.published.stored import LARGE, bounded, load_rows, row_parts
from tweetcat.models.scorer import Parts

Margins = NDArray[np.floating]


@dataclass(frozen=True)
class Linear:
    weights: NDArray[np.float64]
    bias: NDArray[np.float64]

    def margins(self, rows: csr_array | NDArray[np.floating]) -> Margins:
        return np.asarray(rows @ self.weights + self.bias)

    def parts(self, name: str) -> Parts:
        return {f"{name}_weights": self.weights, f"{name}_bias": self.bias}

    @classmethod
    def load(cls, parts: Parts, name: str, width: int | None, label_count: int) -> Self:
        return cls(
            bounded(parts, f"{name}_weights", np.float64, -LARGE, LARGE, width, label_count),
            bounded(parts, f"{name}_bias", np.float64, -LARGE, LARGE, label_count),
        )


@dataclass(frozen=True)
class Gaussian:
    """Gaussian naive Bayes. Its log-likelihood is linear in the features and in their squares."""

    features: Linear
    squares: Linear

    def margins(self, rows: csr_array) -> Margins:
        return self.features.margins(rows) + self.squares.margins(rows.astype(np.float64).power(2))

    def parts(self, name: str) -> Parts:
        return {**self.features.parts(name), **self.squares.parts(f"{name}_squares")}

    @classmethod
    def load(cls, parts: Parts, name: str, width: int, label_count: int) -> Self:
        return cls(*(Linear.load(parts, part, width, label_count) for part in (name, f"{name}_squares")))


@dataclass(frozen=True)
class Neighbour:
    """All the probability goes to the label of the training row with the highest cosine."""

    examples: csr_array
    truth: NDArray[np.bool_]

    def margins(self, rows: csr_array) -> Margins:
        nearest = (rows @ self.examples.T).toarray().argmax(axis=1)
        return np.where(self.truth[nearest], 0, -LARGE)

    def parts(self, name: str) -> Parts:
        return {**row_parts(name, self.examples), f"{name}_truth": self.truth}

    @classmethod
    def load(cls, parts: Parts, name: str, width: int, label_count: int) -> Self:
        truth = bounded(parts, f"{name}_truth", np.bool_, 0, 1, None, label_count)
        return cls(load_rows(parts, name, len(truth), width), truth)


@dataclass(frozen=True)
class RbfSvm:
    """One SVM a label, all linear in a row's Gaussian similarities to the same support vectors."""

    support: csr_array
    gamma: float
    dual: Linear

    def margins(self, rows: csr_array) -> Margins:
        return self.dual.margins(np.exp(-self.gamma * squared_distances(rows, self.support, self._squared_lengths)))

    @cached_property
    def _squared_lengths(self) -> NDArray[np.floating]:
        return squared_lengths(self.support)

    def parts(self, name: str) -> Parts:
        return {**row_parts(name, self.support), f"{name}_gamma": np.array(self.gamma), **self.dual.parts(name)}

    @classmethod
    def load(cls, parts: Parts, name: str, width: int, label_count: int) -> Self:
        dual = Linear.load(parts, name, None, label_count)
        gamma = float(bounded(parts, f"{name}_gamma", np.float64, 0, 1000))
        return cls(load_rows(parts, name, len(dual.weights), width), gamma, dual)


def squared_distances(rows: csr_array, others: csr_array, their_squares: NDArray[np.floating]) -> NDArray[np.float64]:
    # Sparse times dense is several times faster than sparse times sparse, while the dense side stays small.
    products = [others @ rows[start : start + 64].T.toarray(order="C") for start in range(0, rows.shape[0], 64)]
    distances = squared_lengths(rows)[:, None] + their_squares - 2 * np.hstack(products).T
    return np.ascontiguousarray(distances.clip(min=0), np.float64)
