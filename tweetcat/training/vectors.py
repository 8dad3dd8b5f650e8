"""Pretrained word vectors, from a spaCy pipeline's folder or a word2vec or fastText .vec file."""

from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from tweetcat.errors import TweetcatError

SPANISH = "es_core_news_md"
MOST_WORDS = 500_000
"""A .vec file lists its words by frequency, and is read this far."""


class Vectors(NamedTuple):
    rows: dict[str, int]
    """Each word's row in the matrix, commonest words first. Words may share a row."""
    matrix: NDArray[np.float32]


def installed_vectors() -> Path | None:
    """The folder of spaCy's es_core_news_md, if it is installed."""
    package = find_spec(SPANISH)
    return Path(package.origin).parent if package and package.origin else None


def pipeline_folder(path: Path) -> Path:
    """The pipeline itself, given its folder or that of the Python package around it."""
    return next((config.parent for config in path.glob("*/config.cfg")), path)


def read_vectors(path: Path) -> Vectors:
    try:
        return _read_pipeline(pipeline_folder(path) / "vocab") if path.is_dir() else _read_vec(path)
    except (OSError, ValueError) as error:
        raise TweetcatError(
            f"Cannot read word vectors from {path} ({error}). Give a spaCy pipeline's folder or a UTF-8 .vec file."
        ) from None


def _read_pipeline(vocab: Path) -> Vectors:
    try:
        from spacy.strings import get_string_id
    except ImportError:
        raise TweetcatError("A spaCy pipeline needs spaCy. Install it with: pip install 'tweetcat[recipes]'") from None
    strings = msgspec.json.decode((vocab / "strings.json").read_bytes(), type=list[str])
    words = dict(zip(map(get_string_id, strings), strings, strict=True))
    keys = msgspec.msgpack.decode((vocab / "key2row").read_bytes(), type=dict[int, int])
    if not keys:
        raise ValueError("this pipeline has none")
    rows = {words[key]: row for key, row in keys.items() if key in words}
    return Vectors(rows, np.load(vocab / "vectors", allow_pickle=False).astype(np.float32))


def _read_vec(file: Path) -> Vectors:
    rows: dict[str, int] = {}
    with file.open(encoding="utf-8-sig", newline="\n") as stream:
        first = stream.readline()
        has_header = len(first.split()) == 2 and all(map(str.isdigit, first.split()))
        lines = filter(str.strip, islice(chain([] if has_header else [first], stream), MOST_WORDS))
        numbers = []
        for row, line in enumerate(lines):
            word, _, vector = line.partition(" ")
            rows.setdefault(word, row)
            numbers.append(np.array(vector.split(), np.float32))
    matrix = np.stack(numbers)
    if not matrix.size or not np.isfinite(matrix).all():
        raise ValueError("its lines are not words followed by numbers")
    return Vectors(rows, matrix)
