"""The tables of docs/recipes.md. TWEETCAT_DATA and TWEETCAT_VECTORS say where the corpora and the pipeline are."""
