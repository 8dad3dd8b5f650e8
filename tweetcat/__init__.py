"""Fast classification of tweets and posts. Start with `tweetcat.load()`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tweetcat.errors import BundleError, TweetcatError

if TYPE_CHECKING:
    from os import PathLike

    from tweetcat.bundles.bundle import Bundle

__all__ = ["BundleError", "TweetcatError", "load"]


def load(bundle: str | PathLike[str] = "election") -> Bundle:
    """Verify and open a bundle: a folder, or the name of a shipped one (`election` or `topics`)."""
    # Imported here so that `tweetcat --help` does not wait for NumPy and Numba.
    from tweetcat.bundles.storage import locate, read_bundle

    return read_bundle(locate(bundle))
