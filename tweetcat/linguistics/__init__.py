"""Spanish analysis for the published recipes: tokens, tags, lemmas, parses, categories and dependency triplets."""
