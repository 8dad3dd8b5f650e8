"""The options, resources and measures that the tables share."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shipping.data import folder
from tweetcat.bundles.bundle import decide
from tweetcat.training.corpus import Corpus
from tweetcat.training.measures import measure
from tweetcat.training.recipe import Options


def options(**settings: str) -> Options:
    return Options(vectors=folder("TWEETCAT_VECTORS"), settings=settings)


def ancora() -> list[Path]:
    return [folder("TWEETCAT_DATA") / "treebank" / f"es_ancora-ud-{part}.conllu" for part in ("dev", "test")]


def resources() -> dict[str, str]:
    """As settings of `tass-linguistic`."""
    lexicon = folder("TWEETCAT_DATA") / "lexicon/wordnet_es_categories.tsv"
    return {"treebank": ",".join(map(str, ancora())), "lexicon": str(lexicon)}


def measures(corpus: Corpus) -> dict[str, str]:
    """Each column's heading, and its key in `measure`."""
    if corpus.multi_label:
        return {"LBA": "label_based_accuracy", "EM": "exact_match", "HL": "hamming_loss"}
    return {"macro-F1": "macro_f1", "accuracy": "accuracy"}


def scores(corpus: Corpus, probabilities: NDArray[np.floating]) -> list[float]:
    measured = measure(corpus.truth, decide(probabilities, corpus.multi_label))
    return [measured[key] for key in measures(corpus).values()]
