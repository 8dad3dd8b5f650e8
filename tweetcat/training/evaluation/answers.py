"""A bundle's answers to labelled posts, lined up with the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tweetcat.bundles.bundle import Bundle
from tweetcat.errors import TweetcatError
from tweetcat.text.fingerprints import fingerprints
from tweetcat.training.corpus import Corpus
from tweetcat.training.measures import Labels

_BATCH = 2000


@dataclass(frozen=True)
class Answers:
    """The arrays have the corpus's rows and columns."""

    bundle: Bundle
    corpus: Corpus
    probabilities: NDArray[np.floating]
    decided: Labels
    """No label for a text of only links and emoji, as in the stream."""
    fingerprints: NDArray[np.uint64]

    @property
    def multi_label(self) -> bool:
        return self.bundle.multi_label or self.corpus.multi_label

    @property
    def judged(self) -> NDArray[np.bool_]:
        return np.asarray(self.decided.any(axis=1))

    @property
    def confidence(self) -> NDArray[np.floating]:
        return np.asarray(self.probabilities.max(axis=1))

    @property
    def top_is_true(self) -> NDArray[np.bool_]:
        return np.asarray(self.corpus.truth[np.arange(len(self.corpus)), self.probabilities.argmax(axis=1)])

    @property
    def seen(self) -> NDArray[np.bool_]:
        """The rows that the bundle trained on, or on a copy of."""
        return np.isin(self.fingerprints, self.bundle.held_out.fingerprints)

    @property
    def unknown_labels(self) -> list[str]:
        """Those that some row has and the bundle cannot give."""
        known = {label.casefold() for label in self.bundle.labels}
        columns = zip(self.corpus.labels, self.corpus.truth.T, strict=True)
        return [label for label, rows in columns if rows.any() and label.casefold() not in known]

    def select(self, wanted: NDArray[np.bool_]) -> "Answers":
        rows = np.flatnonzero(wanted)
        corpus = self.corpus.select(rows)
        return Answers(self.bundle, corpus, self.probabilities[rows], self.decided[rows], self.fingerprints[rows])


def answer(bundles: Sequence[Bundle], corpus: Corpus) -> list[Answers]:
    """Each bundle's answers, over one set of columns: every label of the bundles and the corpus, whatever its case."""
    labels: dict[str, str] = {}
    for label in chain(*(bundle.labels for bundle in bundles), corpus.labels):
        labels.setdefault(label.casefold(), label)
    for bundle in bundles:
        _check_labels(bundle, corpus)
    corpus = corpus.under(tuple(labels.values()))
    batches = [slice(start, start + _BATCH) for start in range(0, len(corpus), _BATCH)]
    prints = np.concatenate([fingerprints(corpus.texts[batch]) for batch in batches])

    answers = []
    for bundle in bundles:
        columns = [list(labels).index(label.casefold()) for label in bundle.labels]
        probabilities, decided = np.zeros(corpus.truth.shape), np.zeros_like(corpus.truth)
        for batch in batches:
            scores = bundle.score(corpus.texts[batch])
            probabilities[batch, columns] = scores.probabilities * scores.has_text[:, None]
            decided[batch, columns] = bundle.decide(scores.probabilities) & scores.has_text[:, None]
        answers.append(Answers(bundle, corpus, probabilities, decided, prints))
    return answers


def _check_labels(bundle: Bundle, corpus: Corpus) -> None:
    if set(map(str.casefold, bundle.labels)).isdisjoint(map(str.casefold, corpus.labels)):
        raise TweetcatError(
            f"{bundle.id} has none of the file's labels, such as {', '.join(map(repr, corpus.labels[:3]))}. "
            f"Choose another bundle, or use this one's labels: {', '.join(bundle.labels)}."
        )
