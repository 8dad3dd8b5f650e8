"""The features of a word table. Each is a function of one word, which is what lets a fitted model become a table.

Models are fitted in the dual: from the similarity of each pair of texts, to a weight for each training text.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, eye_array, hstack

from tweetcat.models.word_table import NO_GATE, Floats, Table, ngram_buckets
from tweetcat.training.corpus import Rows
from tweetcat.training.table.spaces import Space
from tweetcat.training.table.vocabulary import Vocabulary, rarity, texts_with

_BUCKETS = 1 << 17
_WHOLE_WORD = 2.0  # The weight of the word itself beside each of its n-grams.
_SHARPNESS = 2.0  # How fast the likeness of two words falls as their vectors part.
_STRIPE = 1024  # Rows of a square matrix that are computed at a time, to bound memory.


class Spelling:
    """A word, and its hashed character n-grams, each weighted by its rarity."""

    def __init__(self, vocabulary: Vocabulary, buckets: int) -> None:
        found, bounds = ngram_buckets(vocabulary.words, buckets)
        shape = (len(vocabulary), buckets)
        ngrams = csr_array((np.ones(len(found), np.float32), found.astype(np.int32), bounds.astype(np.int32)), shape)
        self._parts = hstack([ngrams, eye_array(len(vocabulary), dtype=np.float32)], format="csr")
        self._weights = rarity(vocabulary.counts @ self._parts)
        self._weights[buckets:] *= _WHOLE_WORD
        self.buckets = buckets
        self.norms = self._parts @ self._weights**2
        self._texts = _scaled(vocabulary.counts, self.norms) @ self._parts @ diags_array(self._weights)

    def add_similarity(self, rows: Rows, total: Floats, weight: float) -> None:
        texts = self._texts[rows]
        transposed = texts.T.tocsr()
        for stripe in _stripes(len(rows)):
            total[stripe] += weight * (texts[stripe] @ transposed).toarray()

    def rows(self, duals: Floats) -> tuple[Floats, Floats]:
        """Pushes and squared norms, for each word and for each n-gram bucket."""
        parts = np.column_stack([self._texts.T @ duals * self._weights[:, None], self._weights**2])
        return self._parts @ parts, parts[: self.buckets]


class Meaning:
    """A word stands a little for each word whose vector is near its own.

    Two texts are as similar as the sum of that likeness over all pairs of their words. With the cosine as the
    likeness, this would be the usual mean word vector; a likeness that falls faster tells topics apart better.
    """

    def __init__(self, vocabulary: Vocabulary, spaces: Sequence[Space], weights: Floats) -> None:
        spelt = vocabulary.words.spell()
        self._spaces = [(space.matrix, _placement(spelt, space, weights)) for space in spaces]
        self.norms = sum((placed.power(2).sum(axis=1) for _, placed in self._spaces), np.zeros_like(weights))
        self._texts = _scaled(vocabulary.counts, self.norms)

    def add_similarity(self, rows: Rows, total: Floats, weight: float) -> None:
        for matrix, placed in self._spaces:
            texts = self._texts[rows] @ placed
            used = np.flatnonzero(texts_with(texts))
            texts, vectors = texts[:, used], matrix[used]
            columns = (texts * weight).tocsc()
            for stripe in _stripes(len(used)):
                near = np.ascontiguousarray((texts @ _likeness(vectors, vectors[stripe])).T)
                touched = np.unique((part := columns[:, stripe]).indices)
                for some in _stripes(len(touched)):
                    total[touched[some]] += part[touched[some]] @ near

    def rows(self, duals: Floats) -> Floats:
        pushes = np.zeros((len(self.norms), duals.shape[1]), np.float32)
        for matrix, placed in self._spaces:
            pulls = placed.T @ (self._texts.T @ duals)
            used, wanted = np.flatnonzero(pulls.any(axis=1)), np.flatnonzero(texts_with(placed))
            vectors, spread = matrix[used], np.zeros_like(pulls)
            for stripe in _stripes(len(wanted)):
                spread[wanted[stripe]] = _likeness(matrix[wanted[stripe]], vectors) @ pulls[used]
            pushes += placed @ spread
        return np.column_stack([pushes, self.norms])


class Features:
    def __init__(self, texts: Sequence[str], spaces: Sequence[Space]) -> None:
        self.vocabulary = vocabulary = Vocabulary.of(texts, [word for space in spaces for word in space.rows])
        # A small corpus gets a small table.
        self.spelling = Spelling(vocabulary, min(_BUCKETS, 1 << (8 * vocabulary.counts.nnz).bit_length()))
        self.meaning = Meaning(vocabulary, spaces, rarity(vocabulary.counts))
        self._has_vector = self.meaning.norms > 0

    def similarity(self, rows: Rows, spelling: float, meaning: float) -> Floats:
        """Between each pair of these texts. The constant 1 stands for the intercept."""
        total = np.ones((len(rows), len(rows)), np.float32)
        for block, weight in ((self.spelling, spelling), (self.meaning, meaning)):
            if weight:
                block.add_similarity(rows, total, weight)
        return total

    def table(self, duals: Floats, bias: Floats, spelling: float, meaning: float, gate: int = NO_GATE) -> Table:
        """The table whose logits are `similarity @ duals + bias`."""
        spelt, ngrams = self.spelling.rows(duals * spelling)
        words = np.stack([spelt, self.meaning.rows(duals * meaning)], axis=1)
        bias = (bias + duals.sum(axis=0)).astype(np.float32)
        return Table(self.vocabulary.words.hashes, _half(words), _half(ngrams), bias, np.array(gate, np.int32))

    def unknown_words(self, rows: Rows, copies: NDArray[np.uint64]) -> float:
        """The share of these texts' words that the table would lack, were each text and its copies left out."""
        counts = self.vocabulary.counts
        unknown = (texts_with(counts[np.unique(copies, return_index=True)[1]]) <= 1) & ~self._has_vector
        return float((counts[rows] @ unknown).sum() / max(counts[rows].sum(), 1))


def _placement(words: list[str], space: Space, weights: Floats) -> csr_array:
    """One row per word, holding its weight in the column of its vector."""
    rows = np.array([space.rows.get(word, -1) for word in words])
    known = np.flatnonzero(rows >= 0)
    return csr_array((weights[known] * space.weight**0.5, (known, rows[known])), (len(words), len(space.matrix)))


def _likeness(left: Floats, right: Floats) -> Floats:
    """A Gaussian kernel, shifted to be 0 for unrelated words and 1 for the same word."""
    likeness: Floats = (_SHARPNESS * left) @ right.T
    np.exp(likeness, out=likeness)
    likeness -= 1
    likeness /= np.float32(np.expm1(_SHARPNESS))
    return likeness


def _scaled(counts: csr_array, norms: Floats) -> csr_array:
    return (diags_array(1 / np.sqrt((counts @ norms).clip(min=1e-12))) @ counts).tocsr()


def _half(rows: Floats) -> NDArray[np.float16]:
    """Dividing pushes by 8 and squared norms by 64 changes no score, and keeps both within half precision's range."""
    return (rows / np.append(np.full(rows.shape[-1] - 1, 8), 64)).astype(np.float16)


def _stripes(length: int) -> Iterator[slice]:
    return (slice(start, start + _STRIPE) for start in range(0, length, _STRIPE))
