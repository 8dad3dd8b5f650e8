"""Lemmas and dependency trees from spaCy, with a network that is built here and filled from plain data.

`spacy.load` calls whatever functions a pipeline's config names, so it is never given a bundle. A bundle holds the
weights, labels and a few bounded sizes of one fixed architecture, that of `es_core_news_md`.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from tweetcat.errors import BundleError
from tweetcat.linguistics.resources import import_spacy
from tweetcat.linguistics.tokens import Token

ATTRIBUTES = ["NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"]
_OPENING, _CLOSING = frozenset("¿¡([«“"), frozenset([*".,;:!?)]»”%", "..."])
_CACHED_LEMMAS = 50_000

_Width = Annotated[int, Meta(ge=4, le=256)]
_Rows = Annotated[int, Meta(ge=1, le=20_000)]
# spaCy's lemmatiser uses these as regular expressions, so they may hold nothing but letters.
_Letters = Annotated[str, Meta(pattern=r"\A\w*\Z", max_length=40)]
_Frequency = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
_Arcs = Annotated[dict[Annotated[str, Meta(pattern=r"\A[\w:|]*\Z")], _Frequency], Meta(min_length=1, max_length=200)]


class Grammar(msgspec.Struct, frozen=True):
    """All of a parser but its arrays. The lemma tables are keyed by spaCy's hashes of their names."""

    width: _Width
    hidden_width: _Width
    depth: Annotated[int, Meta(ge=1, le=8)]
    rows: Annotated[list[_Rows], Meta(min_length=len(ATTRIBUTES), max_length=len(ATTRIBUTES))]
    tags: Annotated[list[str], Meta(min_length=1, max_length=2000)]
    moves: Annotated[dict[Annotated[int, Meta(ge=0, le=4)], _Arcs], Meta(min_length=5)]
    """The arcs of each of the parser's five moves: shift, reduce, left, right and break."""
    lemma_rules: dict[int, list[tuple[_Letters, _Letters]]]
    lemma_rules_groups: dict[int, list[tuple[str, list[str]]]]
    lemma_index: dict[int, frozenset[str]]
    lemma_exc: dict[int, dict[str, Annotated[list[str], Meta(min_length=1)]]]


@dataclass(frozen=True)
class ParserData:
    grammar: Grammar
    weights: NDArray[np.float32]
    """Every parameter, flattened, in the order of `parameters`."""
    vectors: NDArray[np.float16]
    keys: NDArray[np.uint64]
    key_rows: NDArray[np.int32]


class Parser:
    def __init__(self, data: ParserData) -> None:
        self.data = data
        self._lock = threading.Lock()
        try:
            self._nlp = blank_pipeline(data)
        except (ValueError, KeyError, IndexError) as error:
            raise BundleError(f"spaCy cannot use the parser's labels ({error}). Train the bundle again.") from None
        slots = parameters(self._nlp)
        ends = np.cumsum([layer.get_param(name).size for layer, name in slots])
        if ends[-1] != len(data.weights):
            raise BundleError(f"The parser has {len(data.weights)} weights, not {ends[-1]}. Train the bundle again.")
        for (layer, name), values in zip(slots, np.split(data.weights, ends[:-1]), strict=True):
            layer.set_param(name, values.reshape(layer.get_param(name).shape).copy())

    def parse(self, sentences: Sequence[list[str]], arcs: bool = True) -> list[list[Token]]:
        """Without `arcs`, which is faster, every token is its own head."""
        from spacy.tokens import Doc

        nlp = self._nlp
        # Outside a memory zone, spaCy keeps every word that it has ever seen, and a stream never runs out of new ones.
        with self._lock, nlp.memory_zone():
            lemmas = nlp.get_pipe("lemmatizer").cache
            if len(lemmas) > _CACHED_LEMMAS:
                lemmas.clear()
            docs = (Doc(nlp.vocab, words, _spaces(words)) for words in sentences)
            parsed = nlp.pipe(docs, batch_size=64, disable=[] if arcs else ["parser"])
            return [[Token(word.text, word.lemma_, word.head.i, word.dep_) for word in doc] for doc in parsed]


def parameters(nlp: Any) -> list[tuple[Any, str]]:
    models = [nlp.get_pipe(name).model for name in ("tok2vec", "morphologizer", "parser")]
    return [(layer, name) for model in models for layer in model.walk() for name in layer.param_names]


def blank_pipeline(data: ParserData) -> Any:
    """The pipeline that `data` describes, with random weights."""
    spacy, grammar = import_spacy(), data.grammar
    nlp = spacy.blank("es")
    nlp.vocab.vectors = spacy.vectors.Vectors(data=data.vectors.astype(np.float32))
    nlp.vocab.vectors.key2row = dict(zip(data.keys.tolist(), data.key_rows.tolist(), strict=True))
    for name, model in _architectures(grammar).items():
        nlp.add_pipe(name, config={"model": model})
    for tag in grammar.tags:
        nlp.get_pipe("morphologizer").add_label(tag)
    sample = [spacy.training.Example.from_dict(nlp.make_doc("a b"), {})]
    nlp.get_pipe("tok2vec").initialize(lambda: sample)
    nlp.get_pipe("morphologizer").initialize(lambda: sample)
    nlp.get_pipe("parser").initialize(lambda: sample, labels={k: dict(v) for k, v in grammar.moves.items()})
    lookups = spacy.lookups.Lookups()
    for table in ("lemma_rules", "lemma_rules_groups", "lemma_index", "lemma_exc"):
        lookups.add_table(table, getattr(grammar, table))
    nlp.add_pipe("lemmatizer", config={"mode": "rule"}).initialize(lookups=lookups)
    return nlp


def _architectures(grammar: Grammar) -> dict[str, dict[str, Any]]:
    def layer(name: str, **settings: object) -> dict[str, Any]:
        return {"@architectures": f"spacy.{name}", **settings}

    width = grammar.width
    embed = layer("MultiHashEmbed.v2", width=width, attrs=ATTRIBUTES, rows=grammar.rows, include_static_vectors=True)
    encode = layer("MaxoutWindowEncoder.v2", width=width, depth=grammar.depth, window_size=1, maxout_pieces=3)
    shared = layer("Tok2VecListener.v1", width=width, upstream="tok2vec")
    return {
        "tok2vec": layer("Tok2Vec.v2", embed=embed, encode=encode),
        "morphologizer": layer("Tagger.v2", tok2vec=shared),
        "parser": layer(
            "TransitionBasedParser.v2",
            tok2vec=shared,
            state_type="parser",
            extra_state_tokens=False,
            hidden_width=grammar.hidden_width,
            maxout_pieces=2,
            use_upper=True,
        ),
    }


def _spaces(words: list[str]) -> list[bool]:
    """Blanks as a newspaper would set them, however the tweet was typed."""
    return [word not in _OPENING and after not in _CLOSING for word, after in pairwise([*words, "."])]
