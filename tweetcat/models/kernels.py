"""The word table's compiled loops. They check no bounds; word_table.py explains the arithmetic and checks the data."""

import math

import numpy as np
from numpy.typing import NDArray

from tweetcat.models.intrinsics import LANES, add_line, prefetch
from tweetcat.text.compiling import inlined, kernel
from tweetcat.text.folding import POINT
from tweetcat.text.scanner import Points

Floats = NDArray[np.float32]
Numbers = NDArray[np.float64]
Hashes = NDArray[np.uint64]

BLOCKS = 2
NO_GATE = -1
MOST_WORDS = (1 << 20) - 1
NGRAM_LETTERS = 40
"""A longer word takes its n-grams from this many letters."""

_SHORTEST, _LONGEST = 3, 5
_AHEAD = 48
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_ROW = np.uint64(MOST_WORDS)  # A slot holds a row's number, from 1, under the high bits of its word's hash.
_at = np.uint64
_ONE, _HALF = _at(1), _at(32)


@inlined
def _home(key: np.uint64, slots: Hashes) -> np.uint64:
    return (key * _SPREAD >> _HALF) & _at(len(slots) - 1)


@inlined
def _slot_of(key: np.uint64, slots: Hashes) -> np.uint64:
    """Where this key is, or else the empty slot where it would go. Over half of the slots are empty."""
    slot = _home(key, slots)
    while slots[slot] and (slots[slot] ^ key * _SPREAD) > _ROW:
        slot = (slot + _ONE) & _at(len(slots) - 1)
    return slot


@kernel
def fill_slots(keys: Hashes, slots: Hashes) -> None:
    for row, key in enumerate(keys):
        slots[_slot_of(key, slots)] = (key * _SPREAD & ~_ROW) | _at(row + 1)


@inlined
def _ngrams(word: Points, buckets: int, found: Points) -> int:
    """Write the buckets of the 3- to 5-grams of " word " to `found`, and return how many there are."""
    length, count = min(len(word), NGRAM_LETTERS), 0
    for first in range(-1, length - 1):
        digest = _at(0)
        for at in range(first, min(first + _LONGEST, length + 1)):
            digest = (digest + _at(word[_at(at)] & POINT if 0 <= at < length else 32)) * _SPREAD
            digest ^= digest >> _HALF
            if at - first + 1 >= _SHORTEST:
                found[_at(count)] = digest & _at(buckets - 1)
                count += 1
    return count


@kernel
def list_ngrams(letters: Points, starts: Points, ends: Points, buckets: int, found: Points, bounds: Points) -> None:
    for word in range(len(starts)):
        bounds[word + 1] = bounds[word] + _ngrams(letters[starts[word] : ends[word]], buckets, found[bounds[word] :])


@inlined
def _add_rows(total: Floats, table: Floats, rows: Points) -> None:
    for lane in range(0, len(total), LANES):
        for row in rows:
            add_line(total[lane:], table[row, lane:])


@kernel
def add_up(
    letters: Points,
    starts: Points,
    ends: Points,
    hashes: Hashes,
    bounds: Points,
    counted: NDArray[np.bool_],
    slots: Hashes,
    rows: Floats,
    ngrams: Floats,
    taught: int,
    scratch: Points,
    sums: Floats,
) -> tuple[int, int]:
    """Add each text's rows to `sums`. Returns the number of words in the counted texts, and how many are unknown."""
    found, buckets = scratch[: len(hashes)], scratch[len(hashes) :]
    # The table outgrows the processor's caches, so each slot and row is asked for well before it is needed.
    for word, key in enumerate(hashes):
        prefetch(slots[_home(hashes[min(word + _AHEAD, len(hashes) - 1)], slots) :])
        found[word] = slots[_slot_of(key, slots)] & _ROW
        prefetch(rows[found[word]])
    total = unknown = 0
    for text, counts in enumerate(counted):
        _add_rows(sums[text], rows, found[bounds[text] : bounds[text + 1]])  # Row 0, for a missing word, is zeros.
        for word in range(bounds[text], bounds[text + 1]):
            total += counts
            unknown += counts & ((found[word] == 0) | (found[word] > taught))
            if not found[word]:
                count = _ngrams(letters[starts[word] : ends[word]], len(ngrams), buckets)
                _add_rows(sums[text], ngrams, buckets[:count])
    return total, unknown


@kernel
def normalise(sums: Floats, bias: Floats, logits: Numbers) -> None:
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
def squash(logits: Numbers, multi_label: bool, gate: int, out: Numbers) -> None:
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
