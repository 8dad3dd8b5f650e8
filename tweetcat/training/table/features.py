"""The features of a word table. Each is a function of one word, which is what lets a fitted model become a table.

Models are fitted in the dual: from the similarity of each pair of texts, to a weight for each training text.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, eye_array, hstack

from tweetcat.models.kernels import NO_GATE, Floats
from tweetcat.models.word_table import Table
from tweetcat.training.corpus import Rows
from tweetcat.training.table.spaces import Space
from tweetcat.training.table.vocabulary import Vocabulary, texts_with

_BUCKETS = 1 << 17
_WHOLE_WORD = 2.0  # The weight of the word itself beside each of its n-grams.
_SHARPNESS = 2.0  # How fast the likeness of two words falls as their vectors part.
_SCALE = 0.1  # Of every feature. It changes no score, and keeps squared norms within half precision's range.
_STRIPE = 1024  # Rows of a square matrix that are computed at a time, to bound memory.


class Mix(NamedTuple):
    """The weight of each block in the similarity of two texts."""

    spelling: float
    meaning: float


class Spelling:
    """A word, and its hashed character n-grams, each weighted by its inverse document frequency."""

    def __init__(self, vocabulary: Vocabulary, buckets: int) -> None:
        self._parts = hstack([vocabulary.ngrams(buckets), eye_array(len(vocabulary), dtype=np.float32)], format="csr")
        rarity = np.log((vocabulary.counts.shape[0] + 1) / (texts_with(vocabulary.counts @ self._parts) + 1)) + 1
        self._weights = (_SCALE * rarity).astype(np.float32)
        self._weights[buckets:] *= _WHOLE_WORD
        self._buckets = buckets
        self.norms: Floats = self._parts @ self._weights**2

    def add_similarity(self, counts: csr_array, total: Floats) -> None:
        texts = counts @ self._parts @ diags_array(self._weights)
        transposed = texts.T.tocsr()
        for stripe in _stripes(len(total)):
            total[stripe] += (texts[stripe] @ transposed).toarray()

    def pushes(self, pulls: Floats, wanted: NDArray[np.bool_]) -> Floats:
        return np.asarray(self._parts @ self._part_pushes(pulls))

    def ngram_rows(self, pulls: Floats) -> Floats:
        return np.column_stack([self._part_pushes(pulls), self._weights**2])[: self._buckets]

    def _part_pushes(self, pulls: Floats) -> Floats:
        return np.asarray(self._parts.T @ pulls * self._weights[:, None] ** 2)


class Meaning:
    """A word stands a little for each word whose vector is near its own.

    Two texts are as similar as the sum of that likeness over all pairs of their words. With the cosine as the
    likeness, this would be the usual mean word vector; a likeness that falls faster tells topics apart better.
    """

    def __init__(self, vocabulary: Vocabulary, spaces: Sequence[Space]) -> None:
        spelt = vocabulary.words.spell()
        self._spaces = [(space.matrix, _placement(spelt, space)) for space in spaces]
        squares = (placed.power(2).sum(axis=1) for _, placed in self._spaces)
        self.norms: Floats = sum(squares, np.zeros(len(spelt), np.float32))

    def add_similarity(self, counts: csr_array, total: Floats) -> None:
        for matrix, placed in self._spaces:
            texts = counts @ placed
            used = np.flatnonzero(texts_with(texts))
            texts, vectors = texts[:, used], matrix[used]
            for stripe in _stripes(len(used)):
                near = np.ascontiguousarray((texts @ _likeness(vectors, vectors[stripe])).T)
                touched = np.flatnonzero(np.diff((part := texts[:, stripe]).indptr))
                for some in _stripes(len(touched)):
                    total[touched[some]] += part[touched[some]] @ near

    def pushes(self, pulls: Floats, wanted: NDArray[np.bool_]) -> Floats:
        pushes = np.zeros_like(pulls)
        for matrix, placed in self._spaces:
            pulled = placed.T @ pulls
            sources, targets = np.flatnonzero(pulled.any(axis=1)), np.flatnonzero(texts_with(placed[wanted]))
            vectors, spread = matrix[sources], np.zeros_like(pulled)
            for stripe in _stripes(len(targets)):
                spread[targets[stripe]] = _likeness(matrix[targets[stripe]], vectors) @ pulled[sources]
            pushes += placed @ spread
        return pushes


class Features:
    """Both blocks, for some texts and for every word that has a vector."""

    def __init__(self, texts: Sequence[str], spaces: Sequence[Space], buckets: int | None = None) -> None:
        self.vocabulary = vocabulary = Vocabulary.of(texts, [word for space in spaces for word in space.rows])
        # A small corpus gets a small table.
        self.spelling = Spelling(vocabulary, buckets or min(_BUCKETS, 1 << (8 * vocabulary.counts.nnz).bit_length()))
        self.meaning = Meaning(vocabulary, spaces)
        self._blocks: tuple[Spelling | Meaning, ...] = (self.spelling, self.meaning)
        self.normalise_by(self.spelling.norms, self.meaning.norms)

    def normalise_by(self, *norms: Floats) -> None:
        """Divide each text's counts, in each block, by the root of the sum of these squared norms of its words."""
        counts = self.vocabulary.counts
        totals = (counts @ block for block in norms)
        self._counts = [diags_array(np.where(total > 0, total, np.inf) ** -0.5) @ counts for total in totals]

    def similarity(self, rows: Rows, mix: Mix) -> Floats:
        """Between each pair of these texts. The constant 1 stands for the intercept."""
        total = np.ones((len(rows), len(rows)), np.float32)
        for block, counts, weight in zip(self._blocks, self._counts, mix, strict=True):
            if weight:
                block.add_similarity(counts[rows] * weight**0.5, total)
        return total

    def margins(self, duals: Floats, mix: Mix) -> Floats:
        """`similarity @ duals` for all the texts, without their similarities."""
        pushes = self.pushes(duals, mix, self.vocabulary.used_in())
        return np.asarray(sum(counts @ push for counts, push in zip(self._counts, pushes, strict=True)) + duals.sum(0))

    def pushes(self, duals: Floats, mix: Mix, wanted: NDArray[np.bool_] | None = None) -> list[Floats]:
        """In each block, each word's push on each head."""
        wanted = np.ones(len(self.vocabulary), np.bool_) if wanted is None else wanted
        blocks = zip(self._blocks, self._counts, mix, strict=True)
        return [block.pushes(counts.T @ duals * weight, wanted) for block, counts, weight in blocks]

    def ngram_rows(self, duals: Floats, mix: Mix) -> Floats:
        return self.spelling.ngram_rows(self._counts[0].T @ duals * mix.spelling)

    def table(
        self, duals: Floats, bias: NDArray[np.floating], mix: Mix, gate: int = NO_GATE, labelled: int | None = None
    ) -> Table:
        """The table whose logits are `similarity @ duals + bias`. The first `labelled` texts, or all, teach words."""
        blocks = zip(self.pushes(duals, mix), self._blocks, strict=True)
        words = np.stack([np.column_stack([pushes, block.norms]) for pushes, block in blocks], axis=1)
        uses = texts_with(self.vocabulary.counts[:labelled])
        order = np.lexsort((self.meaning.norms, -uses))  # Common words together stay in the processor's cache.
        return Table(
            self.vocabulary.words.hashes[order],
            words[order].astype(np.float16),
            self.ngram_rows(duals, mix).astype(np.float16),
            (bias + duals.sum(axis=0)).astype(np.float32),
            np.array(gate, np.int32),
            np.array(np.count_nonzero(uses), np.int32),
        )


def _placement(words: list[str], space: Space) -> csr_array:
    """One row per word, holding its weight in the column of its vector. By Zipf's law, rank gives its rarity."""
    rank_of = {word: rank for rank, word in enumerate(space.rows)}
    ranks = np.array([rank_of.get(word, -1) for word in words])
    known = np.flatnonzero(ranks >= 0)
    weights = (_SCALE * np.log(ranks[known] + 2) ** 1.5).astype(np.float32)
    columns = np.fromiter(space.rows.values(), np.int32)[ranks[known]]
    return csr_array((weights, (known, columns)), (len(words), len(space.matrix)))


def _likeness(left: Floats, right: Floats) -> Floats:
    """A Gaussian kernel, shifted to be 0 for unrelated words and 1 for the same word."""
    likeness: Floats = (_SHARPNESS * left) @ right.T
    np.exp(likeness, out=likeness)
    likeness -= 1
    likeness /= np.float32(np.expm1(_SHARPNESS))
    return likeness


def _stripes(length: int) -> Iterator[slice]:
    return (slice(start, start + _STRIPE) for start in range(0, length, _STRIPE))
