"""The labelled topic to share windows, and the live page."""
