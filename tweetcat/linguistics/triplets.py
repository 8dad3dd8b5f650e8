"""Features of an analysed tweet: its tokens, their bigrams and generalised dependency triplets, each under a view."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from tweetcat.linguistics.lexicon import Lexicon
from tweetcat.linguistics.spelling import folded
from tweetcat.linguistics.tokens import Token, coarse

VIEWS = ("word", "lemma", "tag", "fine-tag", "category")
_VIEW = f"(?:{'|'.join(VIEWS)})"
FEATURE_SET = rf"\A(?:{_VIEW}(?:-bigram)?|(?!//\Z){_VIEW}?/(?:arc)?/{_VIEW}?)\Z"
"""A view; its bigrams; or a triplet, head/arc/dependent, of which any part may be left out: `lemma//category`."""


class Needs(NamedTuple):
    parser: bool
    arcs: bool
    tagger: bool
    lexicon: bool


def needs(feature_sets: Iterable[str]) -> Needs:
    """Categories need the parser too, since a lexicon may list lemmas alone."""
    names = " ".join(feature_sets)
    arcs, lexicon = "/" in names, "category" in names
    return Needs(parser=arcs or lexicon or "lemma" in names, arcs=arcs, tagger="tag" in names, lexicon=lexicon)


def features(tokens: Sequence[Token], feature_sets: Iterable[str], lexicon: Lexicon) -> set[str]:
    """Each feature is its set's name and its values: `lemma/arc/tag equipo amod ADJ`."""
    views = _Views(tokens, lexicon)
    return {" ".join((name, *values)) for name in feature_sets for values in _values(name, views)}


class _Views(dict[str, list[list[str]]]):
    """What each token generalises to, worked out when first asked for. Only `category` gives other than one value."""

    def __init__(self, tokens: Sequence[Token], lexicon: Lexicon) -> None:
        self.tokens, self.lexicon = tokens, lexicon

    def __missing__(self, view: str) -> list[list[str]]:
        return self.setdefault(view, [self._generalise(token, view) for token in self.tokens])

    def _generalise(self, token: Token, view: str) -> list[str]:
        match view:
            case "word":
                return [folded(token.word)]
            case "lemma":
                return [folded(token.lemma)]
            case "tag":
                return [coarse(token.tag)]
            case "fine-tag":
                return [token.tag]
            case "category":
                return self.lexicon.categories(token.word, token.lemma)
            case "arc":
                return [token.arc]
        return ["_"]


def _values(name: str, views: _Views) -> Iterator[tuple[str, ...]]:
    if "/" in name:
        heads, arcs, dependents = (views[part] for part in name.split("/"))
        for position, token in enumerate(views.tokens):
            if token.head != position:
                yield from product(heads[token.head], arcs[position], dependents[position])
    elif name.endswith("-bigram"):
        for first, second in pairwise(views[name.removesuffix("-bigram")]):
            yield from product(first, second)
    else:
        yield from ((value,) for values in views[name] for value in values)
