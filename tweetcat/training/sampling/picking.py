"""The most useful few of some candidate texts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from tweetcat.bundles.bundle import Bundle
from tweetcat.models.published.bags import unit
from tweetcat.training.table.vocabulary import Vocabulary, texts_with

_NEAR_COPY = 0.6  # The cosine of two texts' weighted words.
_BALANCE = 0.3  # At 0, the largest labels fill the sheet. At 1, picks of rare labels crowd out more doubtful ones.


class _Likeness:
    """How like each text is to the nearest of those taken so far, from 0 to 1."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._vectors = _weighted_words(texts)
        self._by_word = self._vectors.T.tocsr()
        self.nearest = np.zeros(len(texts))

    def take(self, row: int) -> None:
        np.maximum(self.nearest, (self._vectors[[row]] @ self._by_word).toarray().ravel(), out=self.nearest)
        self.nearest[row] = 1


def pick(texts: Sequence[str], adviser: Bundle | None, count: int, earlier: Sequence[str] = ()) -> list[int]:
    """Up to `count` rows, best first, of which none is a near-copy of another or of an earlier text.

    Each turn takes the text that the adviser doubts most, discounted by its likeness to the nearest pick and by how
    many picks share its suggested label. Without an adviser, texts are taken in the order given.
    """
    if not texts:
        return []
    likeness = _Likeness([*texts, *earlier])
    for row in range(len(earlier)):
        likeness.take(len(texts) + row)
    nearest = likeness.nearest[: len(texts)]
    doubt, suggested = _doubt(texts, adviser) if adviser else (None, np.zeros(len(texts), np.intp))
    taken = np.ones(suggested.max() + 1)
    picks: list[int] = []
    while len(picks) < count and (left := nearest < _NEAR_COPY).any():
        worth = 1 if doubt is None else doubt * (1 - nearest) / (taken**_BALANCE)[suggested]
        picks.append(best := int(np.where(left, worth, -1).argmax()))
        likeness.take(best)
        taken[suggested[best]] += 1
    return picks


def _doubt(texts: Sequence[str], bundle: Bundle) -> tuple[NDArray[np.floating], NDArray[np.intp]]:
    """Each text's doubt and top label. Doubt is 1 where two labels tie, or one of several sits on the threshold."""
    probabilities = bundle.predict_proba(texts)
    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    margin = np.abs(probabilities - bundle.manifest.threshold).min(axis=1) if bundle.multi_label else first - second
    return 1 - margin, probabilities.argmax(axis=1)


def _weighted_words(texts: Sequence[str]) -> csr_array:
    """Binary TF-IDF at unit length. Importing scikit-learn's takes longer than all of this."""
    vocabulary = Vocabulary.of(texts)
    rarity = 1 + np.log((1 + len(texts)) / (1 + texts_with(vocabulary.counts)))
    # A different handle, link or emoji does not make a different post, so they count only where there is nothing else.
    weights = np.where([word.isalnum() for word in vocabulary.words.spell()], rarity, 1e-6 * rarity)
    return unit(vocabulary.counts.sign() @ diags_array(weights))
