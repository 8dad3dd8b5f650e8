"""Models on disk: the format, its verification, and publishing."""
