"""`train --from` against the old bundle and against the new rows alone, on rows that none of them trained on."""

from dataclasses import replace

import numpy as np

import tweetcat
from benchmarks.recipes.trials import options
from benchmarks.tables import heading, row
from shipping.data import coset, folder, recent
from tweetcat.bundles.bundle import Bundle
from tweetcat.posts.files import read_posts
from tweetcat.training.corpus import Corpus
from tweetcat.training.evaluation.answers import answer
from tweetcat.training.evaluation.comparison import compare
from tweetcat.training.train import train

SIZES = (100, 200, 400)


def coset_by_date() -> Corpus:
    """A tweet's id grows with its time."""
    files = [folder() / "coset" / f"coset-{part}.csv" for part in ("train", "dev")]
    return coset().select(np.argsort([int(post.id) for batch in read_posts(files) for post in batch.posts]))


def shuffled(corpus: Corpus) -> Corpus:
    return corpus.select(np.random.default_rng(0).permutation(len(corpus)))


def trial(title: str, old: Bundle, new: Corpus, test: Corpus) -> None:
    heading(title, "old bundle", "new rows alone", "adapted", "p against old", "p against alone")
    for size in SIZES:
        rows = new.select(range(size))
        adapted = train(rows, options=replace(options(), start=old))
        answers = answer([old, train(without_lone_labels(rows), options=options()), adapted], test)
        *rivals, ours = (each.select(~answers[-1].seen) for each in answers)
        comparisons = [compare(rival, ours).measures for rival in rivals]
        for name in ("macro_f1", "accuracy"):
            found = [measures[name] for measures in comparisons]
            scores = (*(each.first for each in found), found[0].second, *(each.p_value for each in found))
            row(f"{size} new rows, {name}", *scores)


def without_lone_labels(corpus: Corpus) -> Corpus:
    """Training afresh refuses a label that has only one row."""
    labels = [corpus.labels[column] for column in corpus.truth.argmax(axis=1)]
    kept = [index for index, label in enumerate(labels) if labels.count(label) > 1]
    return Corpus.of([corpus.texts[index] for index in kept], [[labels[index]] for index in kept])


def main() -> None:
    new, test = shuffled(recent("election-recent-extra.tsv")), recent("election-recent.tsv")
    trial("`election`, to 2019 and 2023", tweetcat.load(), new, test)

    corpus = coset_by_date()
    early, late = (corpus.select(half) for half in np.array_split(np.arange(len(corpus)), 2))
    late, old = shuffled(late), train(early, options=options())
    trial("COSET's first half, to its second", old, late, late.select(range(max(SIZES), len(late))))


if __name__ == "__main__":
    main()
