"""Lists of named features to rows of numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tweetcat.errors import BundleError
from tweetcat.models.published.stored import bounded, from_json, to_json
from tweetcat.models.scorer import Parts

Columns = Mapping[str, int]


def columns_of(names: Iterable[str]) -> Columns:
    return {name: column for column, name in enumerate(names)}


def load_columns(parts: Parts, name: str) -> Columns:
    names = from_json(parts, name, list[str])
    if len(columns := columns_of(names)) < len(names):
        raise BundleError(f"{name} lists a feature twice")
    return columns


def count(documents: Iterable[Iterable[str]], columns: Columns) -> csr_array:
    """How often each document has each feature. Features without a column are passed over."""
    found: list[int] = []
    ends = [0]
    for features in documents:
        found += [column for column in map(columns.get, features) if column is not None]
        ends.append(len(found))
    entries = np.ones(len(found), np.float32), np.array(found, np.int32), np.array(ends, np.int32)
    counts = csr_array(entries, shape=(len(ends) - 1, len(columns)))
    counts.sum_duplicates()
    return counts


def divided(rows: csr_array, divisors: NDArray[np.floating]) -> csr_array:
    values = rows.data / divisors.repeat(np.diff(rows.indptr))
    return csr_array((values.astype(np.float32), rows.indices, rows.indptr), shape=rows.shape)


def squared_lengths(rows: csr_array) -> NDArray[np.floating]:
    return np.asarray(rows.power(2).sum(axis=1))


def unit(rows: csr_array) -> csr_array:
    return divided(rows, np.sqrt(squared_lengths(rows)).clip(min=1e-12))


@dataclass(frozen=True)
class Bag:
    """Sublinear TF-IDF over a fixed list of features, at unit length."""

    columns: Columns
    idf: NDArray[np.float32]

    def rows(self, documents: Iterable[Iterable[str]]) -> csr_array:
        return self.weigh(count(documents, self.columns))

    def weigh(self, counts: csr_array) -> csr_array:
        values = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return unit(csr_array((values, counts.indices, counts.indptr), shape=counts.shape))

    def parts(self, name: str) -> Parts:
        return {f"{name}.json": to_json(list(self.columns)), f"{name}_idf": self.idf}

    @classmethod
    def load(cls, parts: Parts, name: str) -> Self:
        columns = load_columns(parts, f"{name}.json")
        return cls(columns, bounded(parts, f"{name}_idf", np.float32, 0, 100, len(columns)))
