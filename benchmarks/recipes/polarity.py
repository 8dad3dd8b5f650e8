"""The default recipe with no options, against a tuned TF-IDF + LinearSVC, on TASS's six polarity labels.

The recipe is trained afresh for each fold, so its own account of its held-out scores plays no part.
"""

import numpy as np
from numpy.typing import NDArray

from benchmarks.recipes.rivals import tfidf
from benchmarks.recipes.trials import measures, options, scores
from benchmarks.tables import heading, row
from shipping.data import tass
from tweetcat.bundles.bundle import decide
from tweetcat.text.fingerprints import fingerprints
from tweetcat.training.corpus import Corpus
from tweetcat.training.evaluation.resampling import bootstrap, interval
from tweetcat.training.measures import macro_f1
from tweetcat.training.published.tuning import out_of_fold
from tweetcat.training.recipe import Options
from tweetcat.training.train import train


def default_recipe(corpus: Corpus, given: Options) -> NDArray[np.floating]:
    def trial(rows, test):
        return {"only": train(corpus.select(rows), options=given).predict_proba(corpus.select(test).texts)}

    return out_of_fold(corpus, given, trial)["only"]


def lead(corpus: Corpus, ours: NDArray[np.floating], theirs: NDArray[np.floating]) -> str:
    """In macro-F1, with its paired 95% bootstrap interval."""

    def gap(truth, first, second):
        return macro_f1(truth, first) - macro_f1(truth, second)

    arrays = [corpus.truth, decide(ours, multi_label=False), decide(theirs, multi_label=False)]
    draws = [gap(*drawn) for drawn in bootstrap(arrays, fingerprints(corpus.texts), seed=0)]
    return f"{gap(*arrays):+.3f} ({interval(draws):+.3f})"


def main() -> None:
    corpus = tass("polarity")
    heading("TASS polarity", *measures(corpus), "lead in macro-F1 over the first row")
    _, rival = tfidf(characters=True).tuned(corpus)
    row("TF-IDF + LinearSVC, words + characters", *scores(corpus, rival), "")
    for name, given in {"`word-table`": options(), "`word-table`, `--vectors none`": Options()}.items():
        held_out = default_recipe(corpus, given)
        row(name, *scores(corpus, held_out), lead(corpus, held_out, rival))


if __name__ == "__main__":
    main()
