"""A tweet's words or lemmas as `coset-ensemble` reads them."""

import re
from collections.abc import Sequence

from tweetcat.linguistics.parser import Parser
from tweetcat.linguistics.spelling import LINK, folded, plain
from tweetcat.linguistics.stop_words import STOP_WORDS
from tweetcat.linguistics.tokens import Token

# Other emoticons go with the non-letters. These have a letter, and count only alone: `voto:pp` keeps its party.
_EMOTICON = r"(?<![^\W_])(?:[:;=]['-]?(?:[dp]+|[osx])|xd+|[ou][._][ou])(?!\w)"
_NOISE = re.compile(rf"{LINK.pattern}|@\w+|{_EMOTICON}")
_TERM = re.compile(r"#\w+|[^\W\d_]+")


def terms(texts: Sequence[str], parser: Parser | None) -> list[list[str]]:
    """Folded words, or with a parser their lemmas. Stop words go last, since the lemmatiser reads them as context."""
    sentences = [_TERM.findall(_NOISE.sub(" ", plain(text).lower())) for text in texts]
    if parser is None:
        return [[word for word in map(folded, words) if word not in STOP_WORDS] for words in sentences]
    parsed = parser.parse(sentences, arcs=False)
    return [[_lemma(token) for token in tokens if folded(token.word) not in STOP_WORDS] for tokens in parsed]


def _lemma(token: Token) -> str:
    return folded(token.word if token.word.startswith("#") else token.lemma)
