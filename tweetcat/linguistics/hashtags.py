"""A hashtag's words: by camel case and underscores, or else by a recursive search of a dictionary."""

import re
from collections.abc import Container
from functools import cache

from tweetcat.linguistics.spelling import unaccented

_CAMEL_PIECE = re.compile(r"[A-ZÑÇ]+(?![a-zñç])|[A-ZÑÇ]?[a-zñç]+|\d+")
_LONGEST_SEARCHED = 50


def split_hashtag(tag: str, dictionary: Container[str]) -> list[str]:
    """The folded words of `tag`, given without its `#`; none if it cannot be split."""
    pieces = [piece.lower() for piece in _CAMEL_PIECE.findall(unaccented(tag))]
    if len(pieces) == 1 and len(tag) <= _LONGEST_SEARCHED:
        pieces = _fewest_words(pieces[0], dictionary)
    return pieces if len(pieces) > 1 else []


def _fewest_words(letters: str, dictionary: Container[str]) -> list[str]:
    @cache
    def search(rest: str) -> tuple[str, ...] | None:
        if rest in dictionary:
            return (rest,)
        splits = [
            (rest[:cut], *tail)
            for cut in range(len(rest) - 1, 0, -1)
            if rest[:cut] in dictionary and (tail := search(rest[cut:]))
        ]
        return min(splits, key=len, default=None)

    return list(search(letters) or ())
