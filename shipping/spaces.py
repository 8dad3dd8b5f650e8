"""The word vectors of the shipped bundles."""

from functools import cache

import numpy as np

from shipping import data
from tweetcat.text.fingerprints import fingerprints
from tweetcat.training.table.spaces import Space, by_spelling, learned, pretrained
from tweetcat.training.table.vocabulary import Vocabulary, texts_with

_PRETRAINED_WORDS = 110_000  # With the tweets' own words, this keeps `election` under 8 MB.
_FEWEST = 3  # A word in this many labelled posts is all but surely in the training side of any fold.


def spaces(labelled: list[str]) -> list[Space]:
    """Pretrained vectors, and ones learned from tweets and spread by spelling to all the words of the table.

    Rarer words of the labelled posts get none, or cross-validation would give vectors to words that serving cannot.
    """
    general = pretrained(data.folder("TWEETCAT_VECTORS"), _PRETRAINED_WORDS)
    vocabulary = Vocabulary.of(labelled)
    common = vocabulary.words.spell(np.flatnonzero(texts_with(vocabulary.counts) >= _FEWEST))
    return [general, by_spelling(_from_tweets(), [*general.rows, *common])]


@cache
def _from_tweets() -> Space:
    texts = list(data.unlabelled().values())
    scored = [text for name in data.CORPORA.glob("election-recent*.tsv") for text in data.recent(name.name).texts]
    kept = np.flatnonzero(~np.isin(fingerprints(texts), fingerprints(scored)))
    return learned([texts[row] for row in kept], seed=0)
