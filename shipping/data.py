"""The corpora in the data folder and in corpora/, for the shipped bundles and the benchmarks."""

import csv
import os
import sys
from functools import cache
from pathlib import Path

from tweetcat.posts.files import read_posts
from tweetcat.training.corpora import read_corpus
from tweetcat.training.corpus import Corpus

CORPORA = Path(__file__).parent.parent / "corpora"


def folder(variable: str = "TWEETCAT_DATA") -> Path:
    return Path(os.environ.get(variable) or sys.exit(f"Set {variable}, as docs/models.md describes."))


def coset() -> Corpus:
    return read_corpus([folder() / "coset" / f"coset-{part}.csv" for part in ("train", "dev")])[0]


def tass(labels: str = "topics") -> Corpus:
    return read_corpus([folder() / "tass/general-tweets-train-tagged.xml"], label_fields=(labels,))[0]


def written() -> Corpus:
    return read_corpus(sorted(CORPORA.glob("election-written*.tsv")))[0]


@cache
def unlabelled() -> dict[str, str]:
    """Texts by file name and line."""
    batches = read_posts(sorted((folder() / "unlabelled").glob("*.jsonl")))
    pairs = (pair for batch in batches for pair in zip(batch.sources, batch.posts, strict=True))
    return {Path(source).name: post.text or "" for source, post in pairs}


def recent(name: str = "election-recent.tsv") -> Corpus:
    """The model-labelled tweets that a file of corpora/ points at."""
    with (CORPORA / name).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return Corpus.of([unlabelled()[f"{row['file']}:{row['line']}"] for row in rows], [[row["label"]] for row in rows])
