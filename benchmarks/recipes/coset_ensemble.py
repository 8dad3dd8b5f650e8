"""The macro-F1 of each member of `coset-ensemble` and of the ensemble, with and without lemmas and selection."""

from benchmarks.recipes.trials import options, scores
from benchmarks.tables import heading, row
from shipping.data import coset
from tweetcat.models.published.coset_ensemble import MEMBERS
from tweetcat.training.recipes.coset_ensemble import fit

VARIANTS = {
    "words": {"lemmas": "false", "least-variance": "0"},
    "words, selected": {"lemmas": "false"},
    "lemmas": {"least-variance": "0"},
    "lemmas, selected": {},
}


def main() -> None:
    corpus = coset()
    heading("terms", *MEMBERS, "ensemble", "weights")
    for name, settings in VARIANTS.items():
        fitted = fit(corpus, options(**settings))
        members, weights = fitted.settings["members' macro-F1"], fitted.settings["weights"]
        row(name, *members.values(), scores(corpus, fitted.held_out)[0], " ".join(map(str, weights.values())))


if __name__ == "__main__":
    main()
