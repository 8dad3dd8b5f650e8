"""Splitting a corpus for cross-validation."""

import numpy as np

from tweetcat.text.fingerprints import fingerprints
from tweetcat.training.corpus import Corpus, Rows


def folds(corpus: Corpus, seed: int, count: int = 5) -> list[tuple[Rows, Rows]]:
    """Training and test rows, stratified by label, with all copies of a post on one side.

    Groups of copies are sorted by their rarest label and dealt out in turn. Unlike StratifiedGroupKFold, this takes
    several labels a row, and leaves a label with two groups in every training set.
    """
    _, first, group = np.unique(fingerprints(corpus.texts), return_index=True, return_inverse=True)
    rarest = np.where(corpus.truth[first], corpus.truth.sum(axis=0), len(corpus) + 1).argmin(axis=1)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), rarest))
    fold = order.argsort()[group] % count
    return [(np.flatnonzero(fold != turn), np.flatnonzero(fold == turn)) for turn in np.unique(fold)]
