"""Scoring bundles on labelled posts, with the uncertainty of each score."""
