"""Telling copies of a post apart from different posts, without keeping any text."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from tweetcat.text.scanner import scan

_OPENING = 14  # Fewer words than are left of a retweet that was cut at 140 characters.


def fingerprints(texts: Sequence[str]) -> NDArray[np.uint64]:
    """Equal for texts that open with the same words, whatever their retweet prefix, handles, links and emoji."""
    digests = (blake2b(_opening(words).encode(), digest_size=8).digest() for words in scan(texts).by_text())
    return np.frombuffer(b"".join(digests), "<u8")


def _opening(words: list[str]) -> str:
    plain = [word for word in words if word.isalnum() and word != "rt"]
    return " ".join(plain[:_OPENING] or words)
