"""Texts as counts of words, by way of the scanner that serves them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tweetcat.models.word_table import ngram_buckets
from tweetcat.text.fingerprints import fingerprints
from tweetcat.text.scanner import Words, scan


@dataclass(frozen=True)
class Vocabulary:
    words: Words
    """Each word once, in the order of the hashes."""
    counts: csr_array
    """One row per text and one column per word."""

    @classmethod
    def of(cls, texts: Sequence[str], more: Sequence[str] = ()) -> "Vocabulary":
        """The words of `texts`, and also those of `more`, which are not counted."""
        found = scan([*texts, *more])
        hashes, first, columns = np.unique(found.hashes, return_index=True, return_inverse=True)
        bounds = found.bounds[: len(texts) + 1].astype(np.int32)
        columns = columns[: bounds[-1]].astype(np.int32)
        counts = csr_array((np.ones(len(columns), np.float32), columns, bounds), shape=(len(texts), len(hashes)))
        counts.sum_duplicates()
        return cls(found._replace(starts=found.starts[first], ends=found.ends[first], hashes=hashes), counts)

    def __len__(self) -> int:
        return len(self.words.hashes)

    def ngrams(self, buckets: int) -> csr_array:
        """One row per word, counting its hashed character n-grams."""
        found, bounds = (numbers.astype(np.int32) for numbers in ngram_buckets(self.words, buckets))
        return csr_array((np.ones(len(found), np.float32), found, bounds), (len(self), buckets))

    def used_in(self, texts: slice = slice(None)) -> NDArray[np.bool_]:
        return texts_with(self.counts[texts]) > 0

    def unknown_words(self, texts: Sequence[str], known: NDArray[np.bool_] | None = None) -> float:
        """In the first texts, the share of words that no other of them has, copies aside, and that are not `known`."""
        counts = self.counts[: len(texts)]
        unknown = texts_with(counts[np.unique(fingerprints(texts), return_index=True)[1]]) <= 1
        return float((counts @ (unknown if known is None else unknown & ~known)).sum() / max(counts.sum(), 1))


def texts_with(counts: csr_array) -> NDArray[np.intp]:
    """For each column, the number of rows that have it."""
    return np.bincount(counts.indices, minlength=counts.shape[1])
