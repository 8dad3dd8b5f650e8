"""The steps of training a word table."""
