"""The `tass-linguistic` pipeline: tokens, lemmas and parses, Brill tags, and the features made of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from nltk.tag.brill import BrillTagger

from tweetcat.linguistics.lexicon import Lexicon
from tweetcat.linguistics.parser import Parser
from tweetcat.linguistics.tagger import Tagger
from tweetcat.linguistics.tokens import Token, tokenise
from tweetcat.linguistics.triplets import features, needs


@dataclass(frozen=True)
class Analyser:
    """It has a parser or a tagger only if its feature sets need one."""

    feature_sets: list[str]
    parser: Parser | None
    tagger: Tagger | None
    lexicon: Lexicon

    def features(self, texts: Sequence[str]) -> list[set[str]]:
        return [features(tokens, self.feature_sets, self.lexicon) for tokens in self.tokens(texts)]

    def tokens(self, texts: Sequence[str]) -> list[list[Token]]:
        sentences = list(map(tokenise, texts))
        if self.parser:
            parsed = self.parser.parse(sentences, arcs=needs(self.feature_sets).arcs)
        else:
            parsed = [[Token(word, word, head=position) for position, word in enumerate(words)] for words in sentences]
        if not self._brill:
            return parsed
        return [
            [replace(token, tag=tag) for token, (_, tag) in zip(tokens, self._brill.tag(words), strict=True)]
            for words, tokens in zip(sentences, parsed, strict=True)
        ]

    @cached_property
    def _brill(self) -> BrillTagger | None:
        return self.tagger.brill() if self.tagger else None
