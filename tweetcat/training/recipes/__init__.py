"""The ways to train a model. Each module has `fit(corpus, options) -> Fitted`."""

DEFAULT = "word-table"
RECIPES = {
    "word-table": "tweetcat.training.recipes.word_table",
    "coset-svm": "tweetcat.training.recipes.coset_svm",
    "coset-ensemble": "tweetcat.training.recipes.coset_ensemble",
    "tass-linguistic": "tweetcat.training.recipes.tass_linguistic",
}
