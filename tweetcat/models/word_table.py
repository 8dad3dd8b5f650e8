"""The word table: a linear model stored as one row per word, so that scoring a text is adding up its words' rows.

A row has two blocks: spelling (the word and its character n-grams) and meaning (its vector). Each block holds the
word's push on every head, and then its squared norm. A head is a label, or the gate. For a text,

    logit = bias + the sum over blocks of (sum of pushes) / sqrt(sum of squared norms)

A word that the table lacks adds the rows of its hashed n-grams to the spelling block. The gate, if there is one,
gives the chance that the text is off topic, and moves that much probability to one label.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from tweetcat.errors import BundleError
from tweetcat.models import kernels
from tweetcat.models.intrinsics import LANES
from tweetcat.models.kernels import BLOCKS, MOST_WORDS, NGRAM_LETTERS, NO_GATE, Floats, Hashes, Numbers
from tweetcat.models.scorer import CHUNK, Parts, Scores, array
from tweetcat.text.scanner import Points, Words, scan

KIND = "word-table"


@dataclass(frozen=True)
class Table:
    keys: Hashes
    """The scanner's hash of each word."""
    words: NDArray[np.float16]
    """(word, block, heads + 1)"""
    ngrams: NDArray[np.float16]
    """(bucket, heads + 1)"""
    bias: Floats
    gate: NDArray[np.int32]
    """The label that takes off-topic texts, or NO_GATE."""
    taught: NDArray[np.int32]
    """This many first words were in labelled posts. The rest count as unknown, though their vectors say something."""

    def parts(self) -> Parts:
        return asdict(self)

    @classmethod
    def load(cls, parts: Parts, label_count: int) -> "Table":
        """Numba checks no bounds, so everything that the kernels rely on is checked here."""
        gate = array(parts, "gate", np.int32)
        if not NO_GATE <= gate < label_count:
            raise BundleError("gate.npy names no label")
        heads = label_count + int(gate != NO_GATE)
        keys = array(parts, "keys", np.uint64, None)
        words = array(parts, "words", np.float16, len(keys), BLOCKS, heads + 1)
        ngrams = array(parts, "ngrams", np.float16, None, heads + 1)
        if len(keys) > MOST_WORDS or len(ngrams).bit_count() != 1:
            raise BundleError("the table has too many words, or n-gram rows that are not a power of two in number")
        if np.signbit(words[..., -1]).any() or np.signbit(ngrams[:, -1]).any():
            raise BundleError("the table has a negative norm")
        return cls(keys, words, ngrams, array(parts, "bias", np.float32, heads), gate, array(parts, "taught", np.int32))


class WordTable:
    def __init__(self, table: Table, multi_label: bool) -> None:
        self.table, self._multi_label, self._gate = table, multi_label, int(table.gate)
        self._label_count = len(table.bias) - (self._gate != NO_GATE)
        width = -(-BLOCKS * (len(table.bias) + 1) // LANES) * LANES
        slots = np.zeros(1 << (2 * len(table.keys)).bit_length(), np.uint64)
        kernels.fill_slots(table.keys, slots)
        self._data = slots, _padded(table.words, width, blank=1), _padded(table.ngrams, width), int(table.taught)

    def score(self, texts: Sequence[str]) -> Scores:
        if len(texts) > CHUNK:
            return Scores.join([self.score(texts[start : start + CHUNK]) for start in range(0, len(texts), CHUNK)])
        words = scan(texts)
        sums, count, unknown_count = self._sums(words, words.bounds, words.has_text)
        scores = to_probabilities(self._logits(sums), self._multi_label, self._gate)
        return Scores(scores, words.has_text, count, unknown_count)

    def logits(self, texts: Sequence[str]) -> Numbers:
        words = scan(texts)
        return self._logits(self._sums(words, words.bounds, words.has_text)[0])

    def weigh(self, text: str) -> list[tuple[str, NDArray[np.floating]]]:
        rows = self.word_rows(words := scan([text]))
        pushes = (rows[..., :-1] / np.sqrt(rows[..., -1:].sum(axis=0).clip(min=1e-12))).sum(axis=1)
        if self._gate != NO_GATE:
            off_topic = 1 / (1 + np.exp(-(pushes[:, -1].sum() + self.table.bias[-1]).clip(-30, 30)))
            pushes[:, :-1] *= 1 - off_topic
            pushes[:, self._gate] += off_topic * pushes[:, -1]
        return list(zip(words.spell(), pushes[:, : self._label_count], strict=True))

    def word_rows(self, words: Words) -> Floats:
        """Each word's row, from the table or else from its n-grams."""
        count, shape = len(words.hashes), self.table.words.shape[1:]
        sums, _, _ = self._sums(words, np.arange(count + 1, dtype=np.uint32), np.zeros(count, np.bool_))
        return sums[:, : math.prod(shape)].reshape(count, *shape)

    def _sums(self, words: Words, bounds: Points, counted: NDArray[np.bool_]) -> tuple[Floats, int, int]:
        sums = np.zeros((len(counted), self._data[1].shape[1]), np.float32)
        scratch = np.empty(len(words.hashes) + NGRAM_LETTERS * 3, np.uint32)
        return sums, *kernels.add_up(*words[:4], bounds, counted, *self._data, scratch, sums)

    def _logits(self, sums: Floats) -> Numbers:
        logits = np.empty((len(sums), len(self.table.bias)))
        kernels.normalise(sums, self.table.bias, logits)
        return logits


def load(parts: Parts, label_count: int, multi_label: bool) -> WordTable:
    return WordTable(Table.load(parts, label_count), multi_label)


def to_probabilities(logits: Numbers, multi_label: bool, gate: int = NO_GATE) -> Numbers:
    probabilities = np.empty((len(logits), logits.shape[1] - (gate != NO_GATE)))
    kernels.squash(logits, multi_label, gate, probabilities)
    return probabilities


def ngram_buckets(words: Words, buckets: int) -> tuple[Points, Points]:
    """For training: the buckets of all these words' n-grams, and the bounds of each word's among them."""
    found = np.empty(3 * int((words.ends - words.starts).clip(max=NGRAM_LETTERS).sum()), np.uint32)
    bounds = np.zeros(len(words.hashes) + 1, np.uint32)
    kernels.list_ngrams(words.letters, words.starts, words.ends, buckets, found, bounds)
    return found[: bounds[-1]], bounds


def _padded(rows: NDArray[np.float16], width: int, blank: int = 0) -> Floats:
    """The rows, after `blank` rows of zeros, with each starting on a cache line."""
    size, used = (blank + len(rows)) * width, math.prod(rows.shape[1:])
    memory = np.zeros(size + LANES, np.float32)
    padded = memory[-memory.ctypes.data // memory.itemsize % LANES :][:size].reshape(-1, width)
    padded[blank:, :used] = rows.reshape(len(rows), used)
    return padded
