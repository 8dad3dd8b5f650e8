"""Shares and drift of a bundle adapted to the picks of `tweetcat sample`, without and with `train --reference`."""

from collections import defaultdict

import numpy as np

from benchmarks.drift import drift
from benchmarks.recipes.trials import options
from benchmarks.tables import heading, row
from shipping.data import coset
from tweetcat.bundles.bundle import Bundle
from tweetcat.posts.post import Post
from tweetcat.shares.shelf import correction_of
from tweetcat.training.corpus import Corpus
from tweetcat.training.recipe import Options
from tweetcat.training.reference import with_reference
from tweetcat.training.sampling.picking import pick
from tweetcat.training.train import train

SPLITS, WINDOWS, POSTS, SHEET = 10, 20, 1000, 300


def share_error(bundle: Bundle, stream: Corpus) -> float:
    """The mean error of a topic's share in points, over windows with random mixes of topics."""
    random, correction = np.random.default_rng(0), correction_of(bundle)
    cells, labels = correction.cells(bundle.predict_proba(stream.texts)), stream.truth.argmax(axis=1)
    errors = []
    for mix in random.dirichlet(np.ones(len(stream.labels)), WINDOWS):
        chances = (mix / np.bincount(labels))[labels]
        rows = random.choice(len(stream), POSTS, p=chances / chances.sum())
        shares = correction.mixes(np.bincount(cells[rows]).astype(float))[0] @ correction.members
        errors.append(np.abs(shares - stream.truth[rows].mean(axis=0)).mean())
    return 100 * float(np.mean(errors))


def main() -> None:
    corpus, results = coset(), defaultdict(list)
    for seed in range(SPLITS):
        order = np.random.default_rng(seed).permutation(len(corpus))
        first, pool, sample, stream = map(corpus.select, np.split(order, [600, 1600, 1600 + SHEET]))
        old = train(first, options=options())
        adapted = train(pool.select(pick(pool.texts, old, SHEET)), options=Options(options().vectors, start=old))
        posts = [Post(None, text) for text in stream.texts]
        for name, bundle in {"old": old, "adapted": adapted, "`--reference`": with_reference(adapted, sample)}.items():
            results[name].append([share_error(bundle, stream), *drift(bundle, posts)])
    heading("bundle", "error of a share, in points", "unknown words", "confidence", "label mix")
    for name, trials in results.items():
        error, *distances = np.mean(trials, axis=0).tolist()
        row(name, f"{error:.1f}", *distances)


if __name__ == "__main__":
    main()
