"""Choosing the posts that are most worth labelling."""
