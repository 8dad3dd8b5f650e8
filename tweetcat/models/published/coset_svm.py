"""The `coset-svm` model: bags of n-grams and reference tokens, and the mean word vector, under an SVM or a forest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from tweetcat.errors import BundleError
from tweetcat.linguistics.stems import content_words, stem
from tweetcat.models.published.bags import Bag, Columns, count, load_columns, unit
from tweetcat.models.published.estimators import Margins, RbfSvm
from tweetcat.models.published.forest import Forest
from tweetcat.models.published.scoring import PublishedScorer
from tweetcat.models.published.stored import bounded, from_json, to_json
from tweetcat.models.scorer import Parts, array

BagName = Literal["characters", "words", "references"]


def character_ngrams(words: list[str]) -> list[str]:
    padded = [f" {word} " for word in words]
    return [word[start : start + n] for word in padded for n in (3, 4, 5) for start in range(len(word) - n + 1)]


def word_ngrams(words: list[str]) -> list[str]:
    roots = stems(words)
    return [" ".join(roots[start : start + n]) for n in (1, 2, 3) for start in range(len(roots) - n + 1)]


def stems(words: list[str]) -> list[str]:
    return list(map(stem, words))


FEATURES: dict[BagName, Callable[[list[str]], list[str]]] = {
    "characters": character_ngrams,
    "words": word_ngrams,
    "references": stems,
}


@dataclass(frozen=True)
class MeanVector:
    columns: Columns
    word_rows: NDArray[np.int32]
    """Each word's row in the matrix. Words may share one."""
    matrix: NDArray[np.float16]

    def rows(self, documents: Sequence[list[str]]) -> csr_array:
        counts = count(documents, self.columns)
        vectors = self.matrix[self.word_rows[counts.indices]].astype(np.float32)
        sums = csr_array((counts.data, np.arange(counts.nnz), counts.indptr), (len(documents), counts.nnz)) @ vectors
        return unit(csr_array(sums))

    def parts(self) -> Parts:
        return {"vectors.json": to_json(list(self.columns)), "vector_rows": self.word_rows, "vectors": self.matrix}

    @classmethod
    def load(cls, parts: Parts) -> Self:
        columns, matrix = load_columns(parts, "vectors.json"), array(parts, "vectors", np.float16, None, None)
        return cls(columns, bounded(parts, "vector_rows", np.int32, 0, len(matrix) - 1, len(columns)), matrix)


class Layout(msgspec.Struct, frozen=True):
    dictionary: frozenset[str]
    bags: list[BagName]
    vectors: bool
    forest: bool


@dataclass(frozen=True)
class CosetSvm:
    dictionary: frozenset[str]
    """The words that a hashtag may be split into."""
    bags: Mapping[BagName, Bag]
    vectors: MeanVector | None
    classifier: RbfSvm | Forest

    def margins(self, texts: Sequence[str]) -> Margins:
        documents = [content_words(text, self.dictionary) for text in texts]
        blocks = [bag.rows(map(FEATURES[name], documents)) for name, bag in self.bags.items()]
        if self.vectors:
            blocks.append(self.vectors.rows(documents))
        return self.classifier.margins(hstack(blocks, format="csr"))

    def parts(self) -> Parts:
        layout = Layout(self.dictionary, list(self.bags), self.vectors is not None, isinstance(self.classifier, Forest))
        return {
            "layout.json": to_json(layout),
            **{part: values for name, bag in self.bags.items() for part, values in bag.parts(name).items()},
            **(self.vectors.parts() if self.vectors else {}),
            **self.classifier.parts("classifier"),
        }


def load(parts: Parts, label_count: int, multi_label: bool) -> PublishedScorer:
    layout = from_json(parts, "layout.json", Layout)
    bags = {name: Bag.load(parts, name) for name in layout.bags}
    vectors = MeanVector.load(parts) if layout.vectors else None
    width = sum(len(bag.columns) for bag in bags.values()) + (vectors.matrix.shape[1] if vectors else 0)
    if not width:
        raise BundleError("layout.json names no features")
    classifier = (Forest if layout.forest else RbfSvm).load(parts, "classifier", width, label_count)
    model = CosetSvm(layout.dictionary, bags, vectors, classifier)
    return PublishedScorer(model.margins, parts, label_count, multi_label)
