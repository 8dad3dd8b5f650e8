"""A tweet as tokens that a tagger and a parser trained on newspapers can read."""

import re
from dataclasses import dataclass

from tweetcat.linguistics.spelling import LINK, plain

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|[@#]?\w+|\.{2,}|\S")


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    lemma: str
    head: int
    """The position of the token that this one depends on; its own, at the root."""
    arc: str = ""
    tag: str = ""
    """Fine-grained, such as `NOUN|Gender=Fem|Number=Sing`. The coarse tag is what comes before the first bar."""


def coarse(tag: str) -> str:
    return tag.partition("|")[0]


def tokenise(text: str) -> list[str]:
    """Words and punctuation apart. Hashtags at either end go, others lose their `#`, and `@ana` becomes `Ana`."""
    tokens = _TOKEN.findall(LINK.sub(" URL ", plain(text)))
    others = [position for position, token in enumerate(tokens) if not token.startswith("#")]
    return [_as_word(token) for token in tokens[others[0] : others[-1] + 1]] if others else []


def _as_word(token: str) -> str:
    if len(token) == 1:
        return token
    if token.startswith("@"):
        return token[1].upper() + token[2:]
    return token.removeprefix("#")
