"""What the published models share: margins to probabilities, a count of unknown words, and explanations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from tweetcat.linguistics.spelling import plain
from tweetcat.models.published.estimators import Margins
from tweetcat.models.published.stored import bounded
from tweetcat.models.scorer import Parts, Scores, array
from tweetcat.text.scanner import scan, words

STEEPEST = 50.0

_BATCH_CHARACTERS, _SHORTEST = 32_000, 200  # Parses take memory by the character; kernels and forests, by the row.
_EXPLAINED_CHARACTERS = 600  # Each word costs one more pass over the text.


@dataclass(frozen=True)
class Link:
    """From margins to probabilities. It keeps the labels' order, and a multi-label margin of zero is one half."""

    slope: float
    multi_label: bool
    default: int = -1
    """The column of the label that applies when no other does, if there is one."""

    def __call__(self, margins: Margins) -> NDArray[np.floating]:
        if not self.multi_label:
            return np.asarray(softmax(self.slope * margins, axis=1))
        probabilities = np.asarray(expit(self.slope * margins))
        if self.default >= 0:
            probabilities[(probabilities < 0.5).all(axis=1), self.default] = 0.5
        return probabilities

    def parts(self, name: str) -> Parts:
        return {f"{name}_slope": np.array(self.slope), f"{name}_default": np.array(self.default, np.int32)}

    @classmethod
    def load(cls, parts: Parts, name: str, label_count: int, multi_label: bool) -> Self:
        slope = bounded(parts, f"{name}_slope", np.float64, 0, STEEPEST)
        return cls(float(slope), multi_label, int(bounded(parts, f"{name}_default", np.int32, -1, label_count - 1)))


class PublishedScorer:
    def __init__(
        self, margins: Callable[[Sequence[str]], Margins], parts: Parts, label_count: int, multi_label: bool
    ) -> None:
        self._margins = margins
        self._label_count = label_count
        self._link = Link.load(parts, "link", label_count, multi_label)
        self._known = frozenset(array(parts, "known_words", np.uint64, None).tolist())

    def score(self, texts: Sequence[str]) -> Scores:
        scanned = scan(texts)
        margins = np.zeros((len(texts), self._label_count))
        readable = np.flatnonzero(scanned.has_text)
        batches = np.cumsum([max(len(texts[row]), _SHORTEST) for row in readable.tolist()]) // _BATCH_CHARACTERS
        for batch in np.unique(batches):
            rows = readable[batches == batch]
            margins[rows] = self._margins([texts[row] for row in rows.tolist()])
        known = sum(map(self._known.__contains__, scanned.hashes.tolist()))
        return Scores(self._link(margins), scanned.has_text, len(scanned.hashes), len(scanned.hashes) - known)

    def weigh(self, text: str) -> list[tuple[str, NDArray[np.floating]]]:
        """Kernels, votes and parses are no sums over words, so a word weighs the log-odds that are lost without it."""
        pieces = plain(text[:_EXPLAINED_CHARACTERS]).split()
        names = [next(iter(words(piece)), "") for piece in pieces]
        distinct = list(dict.fromkeys(filter(None, names)))
        texts = [
            " ".join(piece for piece, name in zip(pieces, names, strict=True) if name != left_out)
            for left_out in (None, *distinct)
        ]
        odds = logit(self._link(self._margins(texts)).clip(1e-9, 1 - 1e-9))
        return list(zip(distinct, odds[0] - odds[1:], strict=True))
