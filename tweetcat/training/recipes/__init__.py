"""The ways to train a model. Each module has `fit(corpus, options) -> Fitted`."""

DEFAULT = "word-table"
RECIPES = {
    "word-table": "tweetcat.training.recipes.word_table",
}
