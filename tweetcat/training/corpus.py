"""Labelled texts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tweetcat.errors import TweetcatError

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Corpus:
    texts: list[str]
    labels: tuple[str, ...]
    truth: NDArray[np.bool_]
    """One row per text and one column per label."""
    sources: tuple[str, ...] = ()

    @classmethod
    def of(cls, texts: Sequence[str], label_lists: Sequence[Collection[str]], sources: Sequence[str] = ()) -> "Corpus":
        columns = {label: column for column, label in enumerate(sorted(set().union(*label_lists)))}
        truth = np.zeros((len(texts), len(columns)), np.bool_)
        for row, labels in enumerate(label_lists):
            truth[row, [columns[label] for label in labels]] = True
        return cls(list(texts), tuple(columns), truth, tuple(sources))

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def multi_label(self) -> bool:
        return bool((self.truth.sum(axis=1) > 1).any())

    def select(self, rows: Rows | Sequence[int]) -> "Corpus":
        return replace(self, texts=[self.texts[row] for row in rows], truth=self.truth[np.asarray(rows, np.intp)])

    def under(self, labels: tuple[str, ...]) -> "Corpus":
        """The same rows with a bundle's labels as the columns, matched whatever their case."""
        columns = {label.casefold(): column for column, label in enumerate(labels)}
        if unknown := [label for label in self.labels if label.casefold() not in columns]:
            raise TweetcatError(
                f"The bundle has no label {', '.join(map(repr, unknown[:5]))}. Use its labels: {', '.join(labels)}."
            )
        truth = np.zeros((len(self), len(labels)), np.bool_)
        for label, rows in zip(self.labels, self.truth.T, strict=True):
            truth[rows, columns[label.casefold()]] = True
        return replace(self, labels=labels, truth=truth)
