"""`coset-svm` under each set of features, and with each classifier."""

from benchmarks.recipes.trials import measures, options, scores
from benchmarks.tables import heading, row
from shipping.data import coset
from tweetcat.training.recipes.coset_svm import fit

EVERYTHING = "characters,words,references,vectors"
FEATURES = [
    *EVERYTHING.split(","),
    "characters,references",
    "characters,words,references",
    "words,references,vectors",
    "characters,vectors",
    "characters,references,vectors",
    EVERYTHING,
]


def main() -> None:
    corpus = coset()
    heading("classifier", "features", *measures(corpus))
    for classifier, feature_sets in {
        "svm": FEATURES,
        "random-forest": [EVERYTHING],
        "extra-trees": [EVERYTHING],
    }.items():
        for features in feature_sets:
            held_out = fit(corpus, options(classifier=classifier, features=features)).held_out
            row(classifier, features.replace(",", ", "), *scores(corpus, held_out))


if __name__ == "__main__":
    main()
