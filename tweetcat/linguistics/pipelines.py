"""Taking a parser's data out of a spaCy pipeline that the user chose, at training time."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tweetcat.errors import TweetcatError
from tweetcat.linguistics.parser import Grammar, Parser, ParserData, parameters
from tweetcat.linguistics.resources import import_spacy


def read_parser(folder: Path) -> Parser:
    spacy = import_spacy()
    try:
        return Parser(parser_data(spacy.load(folder, exclude=["ner", "senter"])))
    except (OSError, KeyError, ValueError, msgspec.ValidationError, TweetcatError) as error:
        raise TweetcatError(
            f"{folder} is not a spaCy pipeline built like es_core_news_md. Pass that one's folder to --vectors."
        ) from error


def parser_data(nlp: Any) -> ParserData:
    components, vectors = nlp.config.interpolate()["components"], nlp.vocab.vectors
    network, lookups = components["tok2vec"]["model"], nlp.get_pipe("lemmatizer").lookups
    grammar = {
        "width": network["encode"]["width"],
        "depth": network["encode"]["depth"],
        "rows": network["embed"]["rows"],
        "hidden_width": components["parser"]["model"]["hidden_width"],
        "tags": nlp.get_pipe("morphologizer").labels,
        "moves": {int(move): dict(arcs) for move, arcs in nlp.get_pipe("parser").moves.labels.items()},
        **{name: dict(lookups.get_table(name).items()) for name in lookups.tables},
    }
    return ParserData(
        msgspec.convert(grammar, Grammar),
        np.concatenate([layer.get_param(name).ravel() for layer, name in parameters(nlp)]),
        vectors.data.astype(np.float16),
        np.fromiter(vectors.key2row.keys(), np.uint64),
        np.fromiter(vectors.key2row.values(), np.int32),
    )
