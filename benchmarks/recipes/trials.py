"""The corpora, the measures and the printing that the tables share."""

import os
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tweetcat.bundles.bundle import decide
from tweetcat.training.corpora import read_corpus
from tweetcat.training.corpus import Corpus
from tweetcat.training.measures import measure
from tweetcat.training.recipe import Options


def folder(variable: str) -> Path:
    return Path(os.environ.get(variable) or sys.exit(f"Set {variable}, as docs/models.md describes."))


def options(**settings: str) -> Options:
    return Options(vectors=folder("TWEETCAT_VECTORS"), settings=settings)


def coset() -> Corpus:
    return read_corpus([folder("TWEETCAT_DATA") / "coset" / f"coset-{part}.csv" for part in ("train", "dev")])[0]


def tass(labels: str = "topics") -> Corpus:
    return read_corpus([folder("TWEETCAT_DATA") / "tass/general-tweets-train-tagged.xml"], label_fields=(labels,))[0]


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


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|{'---|' * len(cells)}")


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
