"""A parser's place in a bundle."""

import numpy as np

from tweetcat.errors import BundleError
from tweetcat.linguistics.parser import Grammar, Parser, ParserData
from tweetcat.models.published.stored import bounded, from_json, to_json
from tweetcat.models.scorer import Parts, array


def parser_parts(parser: Parser | None) -> Parts:
    if parser is None:
        return {}
    arrays = {f"parser_{name}": values for name, values in vars(parser.data).items() if name != "grammar"}
    return {"parser.json": to_json(parser.data.grammar), **arrays}


def load_parser(parts: Parts) -> Parser:
    vectors = array(parts, "parser_vectors", np.float16, None, None)
    if not vectors.size or vectors.shape[1] > 1000:
        raise BundleError("parser_vectors.npy does not hold word vectors")
    keys = array(parts, "parser_keys", np.uint64, None)
    key_rows = bounded(parts, "parser_key_rows", np.int32, 0, len(vectors) - 1, len(keys))
    weights = bounded(parts, "parser_weights", np.float32, -1000, 1000, None)
    return Parser(ParserData(from_json(parts, "parser.json", Grammar), weights, vectors, keys, key_rows))
