"""fastText and TF-IDF + LinearSVC, tuned as the published recipes are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from benchmarks.peers import FastText, TfidfSvm
from tweetcat.training.corpus import Corpus
from tweetcat.training.published.tuning import out_of_fold, tune
from tweetcat.training.recipe import Options

Peer = FastText | TfidfSvm


@dataclass(frozen=True)
class Rival:
    grid: list
    fit: Callable[[Corpus, list], Iterator[Peer]]
    """One model for each of the given points of the grid, each to be used before the next is asked for."""

    def tuned(self, corpus: Corpus) -> tuple[Peer, NDArray[np.floating]]:
        """The best model, and every row's held-out probabilities."""

        def trial(train, test):
            models, texts = self.fit(corpus.select(train), self.grid), corpus.select(test).texts
            return {point: model.margins(texts) for point, model in zip(self.grid, models, strict=True)}

        margins = out_of_fold(corpus, Options(), trial)
        best = tune(corpus, Options().seed, margins, margins.__getitem__)
        return next(self.fit(corpus, [best.choice])), best.held_out


def fasttext(**settings: int) -> Rival:
    def fit(corpus: Corpus, points: list) -> Iterator[Peer]:
        for epoch, rate in points:
            yield FastText(corpus.texts, corpus.labels, corpus.truth, epoch=epoch, lr=rate, **settings)

    return Rival([(5, 1.0), (10, 1.0), (25, 0.5)], fit)


def tfidf(characters: bool) -> Rival:
    def fit(corpus: Corpus, cs: list) -> Iterator[Peer]:
        model = TfidfSvm(corpus.texts, corpus.labels, corpus.truth, cs[0], characters)
        yield model
        yield from map(model.refit, cs[1:])

    return Rival([0.03, 0.1, 0.3, 1.0], fit)


RIVALS = {
    "fastText, words": fasttext(),
    "fastText, words + characters": fasttext(minn=3, maxn=5, bucket=200_000),
    "TF-IDF + LinearSVC, words": tfidf(characters=False),
    "TF-IDF + LinearSVC, words + characters": tfidf(characters=True),
}
