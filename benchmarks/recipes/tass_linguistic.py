"""`tass-linguistic` under each set of features, alone and combined, without and with the information-gain filter."""

from benchmarks.recipes.trials import measures, options, resources, scores
from benchmarks.tables import heading, row
from shipping.data import tass
from tweetcat.linguistics.triplets import features
from tweetcat.models.published.tass_linguistic import presence
from tweetcat.training.published.tally import all_columns
from tweetcat.training.recipes.tass_linguistic import Settings, analyser_for, cross_validate

ALONE = ["word", "lemma", "word-bigram", "lemma-bigram", "tag", "fine-tag", "category"]
TRIPLETS = ["lemma/arc/lemma", "lemma//lemma", "/arc/lemma", "lemma/arc/fine-tag", "category/arc/lemma"]
COMBINED = [
    "word,lemma",
    *(f"word,lemma,{more}" for more in ("lemma-bigram", "fine-tag", "category", "category,tag")),
    *(f"word,lemma,category,{triplet}" for triplet in ("lemma//lemma", "/arc/lemma", "category/arc/lemma")),
]


def main() -> None:
    corpus = tass()
    analyser = analyser_for(Settings(features=",".join(ALONE + TRIPLETS), **resources()), options())
    tweets = analyser.tokens(corpus.texts)
    heading("features", *measures(corpus), *(f"{name}, filtered" for name in measures(corpus)))
    for names in ALONE + TRIPLETS + COMBINED:
        documents = [features(tokens, names.split(","), analyser.lexicon) for tokens in tweets]
        rows = presence(documents, all_columns(documents))
        plain, filtered = (cross_validate(corpus, rows, filtering, options()).held_out for filtering in (False, True))
        row(f"`{names}`", *scores(corpus, plain), *scores(corpus, filtered))


if __name__ == "__main__":
    main()
