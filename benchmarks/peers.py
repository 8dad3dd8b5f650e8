"""The classifiers that people would otherwise use, set up as a careful user would: fastText and TF-IDF + LinearSVC.

Each is fitted from texts, label names and a boolean truth matrix, and normalises its own input.
"""

import pickle
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_LINK = re.compile(r"https?://\S+")
_WORD = re.compile(r"\w+")


def normalise(text: str) -> str:
    """The least that fastText needs: lower case, one line, no links, punctuation apart from words."""
    return " ".join(_WORD.findall(_LINK.sub(" ", text.lower())))


class FastText:
    """Words only and 16 dimensions, its fastest useful form, unless `settings` say otherwise."""

    def __init__(self, texts: Sequence[str], labels: Sequence[str], truth: NDArray[np.bool_], **settings: float):
        import fasttext

        self.labels = tuple(labels)
        self._columns = {f"__label__{column}": column for column in range(len(labels))}
        lines = [
            " ".join([*(f"__label__{column}" for column in np.flatnonzero(truth[row])), normalise(texts[row])])
            # fastText reads its file in order, so a file sorted by date or label would skew it.
            for row in np.random.default_rng(0).permutation(len(texts))
        ]
        defaults = {"dim": 16, "epoch": 25, "lr": 0.5, "loss": "ova" if truth.sum(axis=1).max() > 1 else "softmax"}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            path.write_text("\n".join(lines) + "\n", encoding="utf-8")
            # Each thread initialises a tenth of the input matrix, and fastText 0.9.3 leaves the rest as it found it:
            # with fewer threads than this, training now and then stops on a NaN.
            self.model = fasttext.train_supervised(str(path), thread=11, verbose=0, **(defaults | settings))

    def predict(self, texts: Sequence[str]) -> list[str]:
        """The top label, from one batched call."""
        found, _ = self.model.predict([normalise(text) for text in texts])
        return [self.labels[self._columns[names[0]]] for names in found]

    def margins(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """One column per label; above zero where the label applies."""
        found, probabilities = self.model.predict([normalise(text) for text in texts], k=-1)
        scores = np.zeros((len(texts), len(self.labels)))
        for row, names in enumerate(found):
            scores[row, [self._columns[name] for name in names]] = probabilities[row]
        return scores - 0.5

    def size(self) -> int:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.bin")
            self.model.save_model(str(path))
            return path.stat().st_size


class TfidfSvm:
    """Sublinear TF-IDF of words, and of character 2-5-grams if asked, under class-balanced one-vs-all LinearSVCs."""

    def __init__(
        self,
        texts: Sequence[str],
        labels: Sequence[str],
        truth: NDArray[np.bool_],
        c: float = 0.3,
        characters: bool = False,
    ):
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_union
        from sklearn.svm import LinearSVC

        self.labels = tuple(labels)
        blocks = [TfidfVectorizer(sublinear_tf=True)]
        if characters:
            blocks.append(TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(2, 5), min_df=2))
        self._vectorizer = make_union(*blocks)
        self._rows = self._vectorizer.fit_transform(texts)
        self._truth = truth
        self._svm = LinearSVC(class_weight="balanced", random_state=0)
        self.refit(c)

    def refit(self, c: float) -> "TfidfSvm":
        """Fit again with another C, which spares a search from vectorising the same texts again."""
        self._weights = np.empty((self._rows.shape[1], len(self.labels)))
        self._bias = np.empty(len(self.labels))
        for column, applies in enumerate(self._truth.T):
            self._svm.set_params(C=c).fit(self._rows, applies)
            self._weights[:, column], self._bias[column] = self._svm.coef_[0], self._svm.intercept_[0]
        return self

    def predict(self, texts: Sequence[str]) -> list[str]:
        return [self.labels[column] for column in self.margins(texts).argmax(axis=1)]

    def margins(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """One column per label; above zero where the label applies."""
        return self._vectorizer.transform(texts) @ self._weights + self._bias

    def size(self) -> int:
        return len(pickle.dumps((self._vectorizer, self._weights, self._bias)))
