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
from tweetcat.models.scorer import Parts, Scores, array
from tweetcat.text.compiling import inlined, kernel
from tweetcat.text.folding import POINT
from tweetcat.text.scanner import Points, Words, scan

Floats = NDArray[np.float32]
Numbers = NDArray[np.float64]
Hashes = NDArray[np.uint64]

KIND = "word-table"
BLOCKS = 2
NO_GATE = -1
MOST_WORDS = (1 << 20) - 1

_CHUNK = 1000  # Texts scanned at a time: their letters stay in the processor's cache.
_SHORTEST, _LONGEST = 3, 5
_LETTERS = 40  # A longer word takes its n-grams from this many letters.
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_ROW = np.uint64(MOST_WORDS)  # A slot holds a row's number, from 1, under the high bits of its word's hash.
_LANES = 8  # Rows are padded to a multiple of this, and added this many numbers at a time.
_at = np.uint64
_ONE, _HALF = _at(1), _at(32)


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
        return cls(keys, words, ngrams, array(parts, "bias", np.float32, heads), gate)


class WordTable:
    def __init__(self, table: Table, multi_label: bool) -> None:
        self.table, self._multi_label, self._gate = table, multi_label, int(table.gate)
        self._label_count = len(table.bias) - (self._gate != NO_GATE)
        width = -(-BLOCKS * (len(table.bias) + 1) // _LANES) * _LANES
        self._rows, self._ngrams = _padded(table.words, width), _padded(table.ngrams, width)
        self._slots = np.zeros(1 << (2 * len(table.keys)).bit_length(), np.uint64)
        _fill_slots(table.keys, self._slots)

    def score(self, texts: Sequence[str]) -> Scores:
        if len(texts) > _CHUNK:
            chunks = (self.score(texts[start : start + _CHUNK]) for start in range(0, len(texts), _CHUNK))
            probabilities, has_text, counted, unknown = zip(*chunks, strict=True)
            return Scores(np.concatenate(probabilities), np.concatenate(has_text), sum(counted), sum(unknown))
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
        sums = np.zeros((len(counted), self._rows.shape[1]), np.float32)
        found = np.empty(len(words.hashes) + _LETTERS * 3, np.uint32)
        return sums, *_add_up(*words[:4], bounds, counted, self._slots, self._rows, self._ngrams, found, sums)

    def _logits(self, sums: Floats) -> Numbers:
        logits = np.empty((len(sums), len(self.table.bias)))
        _normalise(sums, self.table.bias, logits)
        return logits


def load(parts: Parts, label_count: int, multi_label: bool) -> WordTable:
    return WordTable(Table.load(parts, label_count), multi_label)


def to_probabilities(logits: Numbers, multi_label: bool, gate: int = NO_GATE) -> Numbers:
    probabilities = np.empty((len(logits), logits.shape[1] - (gate != NO_GATE)))
    _squash(logits, multi_label, gate, probabilities)
    return probabilities


def ngram_buckets(words: Words, buckets: int) -> tuple[Points, Points]:
    """For training: the buckets of all these words' n-grams, and the bounds of each word's among them."""
    found = np.empty(3 * int((words.ends - words.starts).clip(max=_LETTERS).sum()), np.uint32)
    bounds = np.zeros(len(words.hashes) + 1, np.uint32)
    _list_ngrams(words.letters, words.starts, words.ends, buckets, found, bounds)
    return found[: bounds[-1]], bounds


def _padded(rows: NDArray[np.float16], width: int) -> Floats:
    """Starting on a cache line, so that a row of up to 16 numbers is one fetch from memory."""
    memory = np.zeros(len(rows) * width + 16, np.float32)
    padded = memory[-memory.ctypes.data % 64 // 4 :][: len(rows) * width].reshape(len(rows), width)
    used = math.prod(rows.shape[1:])
    padded[:, :used] = rows.reshape(len(rows), used)
    return padded


@inlined
def _slot_of(key: np.uint64, slots: Hashes) -> np.uint64:
    """Where this key is, or else the empty slot where it would go. Over half of the slots are empty."""
    last = _at(len(slots) - 1)
    slot = (key * _SPREAD >> _HALF) & last
    while slots[slot] and (slots[slot] ^ key * _SPREAD) > _ROW:
        slot = (slot + _ONE) & last
    return slot


@kernel
def _fill_slots(keys: Hashes, slots: Hashes) -> None:
    for row, key in enumerate(keys):
        slots[_slot_of(key, slots)] = (key * _SPREAD & ~_ROW) | _at(row + 1)


@inlined
def _ngrams(letters: Points, start: int, end: int, buckets: int, found: Points) -> int:
    """Write the buckets of the 3- to 5-grams of " word " to `found`, and return how many there are."""
    end, count = min(end, start + _LETTERS), 0
    for first in range(start - 1, end - 1):
        digest = _at(0)
        for at in range(first, min(first + _LONGEST, end + 1)):
            digest = (digest + _at(letters[at] & POINT if start <= at < end else 32)) * _SPREAD
            digest ^= digest >> _HALF
            if at - first + 1 >= _SHORTEST:
                found[count] = digest & _at(buckets - 1)
                count += 1
    return count


@kernel
def _list_ngrams(letters: Points, starts: Points, ends: Points, buckets: int, found: Points, bounds: Points) -> None:
    for word in range(len(starts)):
        count = _ngrams(letters, np.int64(starts[word]), np.int64(ends[word]), buckets, found[bounds[word] :])
        bounds[word + 1] = bounds[word] + count


@inlined
def _add(sums: Floats, text: int, rows: Floats, row: int) -> None:
    for column in range(_at(sums.shape[1])):
        sums[_at(text), column] += rows[_at(row), column]


@kernel
def _add_up(
    letters: Points,
    starts: Points,
    ends: Points,
    hashes: Hashes,
    bounds: Points,
    counted: NDArray[np.bool_],
    slots: Hashes,
    rows: Floats,
    ngrams: Floats,
    found: Points,
    sums: Floats,
) -> tuple[int, int]:
    """Add each text's rows to `sums`. Returns the number of words in the counted texts, and how many are unknown."""
    # Looking all the words up first lets the processor wait for many cache misses at once.
    for word, key in enumerate(hashes):
        found[word] = slots[_slot_of(key, slots)] & _ROW
    buckets, total, unknown = found[len(hashes) :], 0, 0
    for text in range(len(counted)):
        for word in range(bounds[text], bounds[text + 1]):
            if found[word]:
                _add(sums, text, rows, found[word] - 1)
            else:
                unknown += counted[text]
                for bucket in buckets[
                    : _ngrams(letters, np.int64(starts[word]), np.int64(ends[word]), len(ngrams), buckets)
                ]:
                    _add(sums, text, ngrams, bucket)
            total += counted[text]
    return total, unknown


@kernel
def _normalise(sums: Floats, bias: Floats, logits: Numbers) -> None:
    heads = len(bias)
    for text in range(len(sums)):
        for head in range(heads):
            logits[text, head] = bias[head]
        for block in range(0, BLOCKS * (heads + 1), heads + 1):
            norm = sums[text, block + heads]
            scale = 1 / math.sqrt(norm) if norm > 0 else 0.0
            for head in range(heads):
                logits[text, head] += scale * sums[text, block + head]


@kernel
def _squash(logits: Numbers, multi_label: bool, gate: int, out: Numbers) -> None:
    labels = out.shape[1]
    for text in range(len(out)):
        top, total = -math.inf, 0.0
        for label in range(labels):
            top = max(top, logits[text, label])
        for label in range(labels):
            logit = logits[text, label]
            out[text, label] = 1 / (1 + math.exp(-logit)) if multi_label else math.exp(logit - top)
            total += out[text, label]
        off_topic = 0.0 if gate == NO_GATE else 1 / (1 + math.exp(-logits[text, labels]))
        scale = (1 - off_topic) / (1 if multi_label else total)
        for label in range(labels):
            out[text, label] = min(1.0, out[text, label] * scale + (off_topic if label == gate else 0))
