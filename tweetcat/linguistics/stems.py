"""A tweet's words as `coset-svm` reads them."""

import re
from collections.abc import Container
from functools import lru_cache

from nltk.stem.snowball import SpanishStemmer

from tweetcat.linguistics.hashtags import split_hashtag
from tweetcat.linguistics.spelling import LINK, folded, plain
from tweetcat.linguistics.stop_words import STOP_WORDS

_TOKEN = re.compile(rf"(?P<URL>{LINK.pattern})|(?P<MENTION>@\w+)|#(?P<hashtag>\w+)|[^\W_]+", re.IGNORECASE)
_SNOWBALL = SpanishStemmer()
_LONGEST_WORD = 40


def content_words(text: str, dictionary: Container[str] = ()) -> list[str]:
    """Folded, without punctuation or stop words. Hashtags gain their parts; handles and links are MENTION and URL."""
    words = []
    for token in _TOKEN.finditer(plain(text)):
        words.append(token.lastgroup if token.lastgroup in ("URL", "MENTION") else folded(token[0]))
        if token["hashtag"]:
            words += split_hashtag(token["hashtag"], dictionary)
    return [word for word in words if word not in STOP_WORDS]


def stem(word: str) -> str:
    """Hashtags, numbers, MENTION and URL stay whole."""
    return _snowball(word) if word.isalpha() and word.islower() and len(word) <= _LONGEST_WORD else word


@lru_cache(50_000)
def _snowball(word: str) -> str:
    return str(_SNOWBALL.stem(word))
