"""Which features to keep. Each filter takes training rows, and gives one flag a column."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import entr

Flags = NDArray[np.bool_]


def frequent(counts: csr_array, truth: Flags) -> Flags:
    """Seen ten times or more."""
    return np.asarray(counts.sum(axis=0) >= 10)


def references(counts: csr_array, truth: Flags) -> Flags:
    """Seen five times or more, and at least 60% of them under one label."""
    by_label = counts.T @ truth.astype(np.float64)
    seen = by_label.sum(axis=1)
    return np.asarray((seen >= 5) & (5 * by_label.max(axis=1) >= 3 * seen))


def varying(counts: csr_array, least: float) -> Flags:
    """Those whose presence has a variance above `least`."""
    share = (counts > 0).sum(axis=0) / counts.shape[0]
    return np.asarray(share * (1 - share) > least)


def informative(rows: csr_array, applies: Flags) -> Flags:
    """Information gain above zero, as WEKA means it.

    Nearly every feature has some raw gain. WEKA first splits a feature only where the gain pays for describing the
    split (Fayyad and Irani's MDL rule), and a feature that is not split gains nothing.
    """
    total, positive = len(applies), applies.sum()
    having = np.bincount(rows.indices, minlength=rows.shape[1])
    positive_having = np.bincount(rows[applies].indices, minlength=rows.shape[1])
    before = _entropy(positive, total)
    present, absent = _entropy(positive_having, having), _entropy(positive - positive_having, total - having)
    bits_gained = total * before - having * present - (total - having) * absent
    return np.asarray(bits_gained > np.log2(7) - 2 * (before - present - absent))


def _entropy(positive: NDArray[np.integer] | int, total: NDArray[np.integer] | int) -> NDArray[np.float64]:
    share = positive / np.maximum(total, 1)
    return np.asarray((entr(share) + entr(1 - share)) / np.log(2))
