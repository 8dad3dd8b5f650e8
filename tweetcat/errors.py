"""The errors that users are expected to meet."""


class TweetcatError(Exception):
    """Says in one line what was wrong, where, and what to do. The commands print it without a traceback."""


class BundleError(TweetcatError):
    """A bundle is missing, incomplete, damaged or of a newer format."""
