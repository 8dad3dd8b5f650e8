"""Labelled files to bundles, and how good they are."""
