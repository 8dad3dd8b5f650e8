"""Features are counted once for a whole corpus. Each fold then chooses among them from its own training rows."""

from collections.abc import Iterable, Sequence
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tweetcat.models.published.bags import Bag, Columns, columns_of, count
from tweetcat.training.corpus import Rows


def all_columns(documents: Iterable[Iterable[str]]) -> Columns:
    return columns_of(sorted(set(chain.from_iterable(documents))))


class Tally:
    def __init__(self, documents: Sequence[Iterable[str]]) -> None:
        self.columns = all_columns(documents)
        self.counts = count(documents, self.columns)

    def bag(self, kept: NDArray[np.bool_], train: Rows) -> tuple[Bag, csr_array]:
        """The bag of the kept features, and every document's row under it."""
        counts = self.counts[:, np.flatnonzero(kept)]
        idf = 1 + np.log((1 + len(train)) / (1 + (counts[train] > 0).sum(axis=0)))
        bag = Bag(columns_of(compress(self.columns, kept)), idf.astype(np.float32))
        return bag, bag.weigh(counts)
