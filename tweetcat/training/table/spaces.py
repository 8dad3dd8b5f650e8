"""Word vectors under the scanner's spelling of each word: pretrained ones, and ones learned from unlabelled posts."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from tweetcat.text.scanner import scan
from tweetcat.training.table.vocabulary import Vocabulary, texts_with
from tweetcat.training.vectors import read_vectors


class Space(NamedTuple):
    rows: dict[str, int]
    """Commonest words first. Words may share a row."""
    matrix: NDArray[np.float32]
    """Centred, and of unit length."""


@lru_cache(maxsize=1)
def pretrained(path: Path, most_words: int = 150_000) -> Space:
    """Where spellings fold to one word, as Más and mas do, the commonest gives the vector."""
    vectors = read_vectors(path)
    scanned = scan(list(vectors.rows))
    is_one_word = np.diff(scanned.bounds) == 1
    words = scanned.spell(scanned.bounds[:-1][is_one_word])
    rows: dict[str, int] = {}
    for word, row in zip(words, compress(vectors.rows.values(), is_one_word), strict=True):
        if len(rows) == most_words:
            break
        rows.setdefault(word, row)
    return Space(rows, normalize(vectors.matrix - vectors.matrix.mean(axis=0)))


def learned(texts: Sequence[str], seed: int, dimensions: int = 200, fewest: int = 3, contexts_from: int = 10) -> Space:
    """Words are alike when they share posts with the same other words: an SVD of positive mutual information."""
    vocabulary = Vocabulary.of(texts)
    frequency = texts_with(vocabulary.counts)
    order = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency >= fewest)]
    contexts = np.count_nonzero(frequency >= contexts_from)
    present = vocabulary.counts[:, order].sign()
    pairs = (present.T @ present[:, :contexts]).tocoo()
    chance = pairs.sum(axis=0) ** 0.75  # Smoothed as in word2vec, or rare contexts would dominate.
    pairs.data = np.log(pairs.data / pairs.sum(axis=1)[pairs.row] / (chance / chance.sum())[pairs.col]).clip(min=0)
    information = normalize(pairs.tocsr())
    _, strengths, axes = randomized_svd(information[:contexts], dimensions, n_iter=3, random_state=seed)
    matrix = normalize(information @ axes.T / np.sqrt(strengths))
    rows = {word: row for row, word in enumerate(vocabulary.words.spell(order))}
    return Space(rows, normalize(matrix - matrix[:contexts].mean(axis=0)).astype(np.float32))


def by_spelling(space: Space, more: Iterable[str], own: float = 0.7) -> Space:
    """Blend each vector with those of the words that share its n-grams, which gives `more` words a vector too."""
    rows = {word: row for row, word in enumerate(dict.fromkeys(chain(space.rows, more)))}
    vocabulary = Vocabulary.of([], list(rows))
    position = {word: column for column, word in enumerate(vocabulary.words.spell())}
    ngrams = vocabulary.ngrams(1 << 18)[[position[word] for word in rows]]
    known, vectors = ngrams[: len(space.rows)], space.matrix[list(space.rows.values())]
    spelt = ngrams @ (known.T @ vectors / (known.sum(axis=0)[:, None] + 3))
    spelt = normalize(spelt - spelt.mean(axis=0))
    spelt[: len(vectors)] += own * vectors
    return Space(rows, normalize(spelt))
