"""IIIT Hyderabad's entry to COSET 2017: n-grams, reference tokens and the mean word vector under an RBF SVM."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize

from tweetcat.errors import TweetcatError
from tweetcat.linguistics.spelling import folded
from tweetcat.linguistics.stems import content_words
from tweetcat.linguistics.stop_words import STOP_WORDS
from tweetcat.models.published.bags import Bag, columns_of
from tweetcat.models.published.coset_svm import FEATURES, BagName, CosetSvm, MeanVector
from tweetcat.models.published.estimators import Margins
from tweetcat.training.corpus import Corpus, Rows
from tweetcat.training.published.inputs import check_coset_corpus, listed
from tweetcat.training.published.searches import search_for
from tweetcat.training.published.selection import frequent, references
from tweetcat.training.published.tally import Tally
from tweetcat.training.published.tuning import fitted, out_of_fold, tune
from tweetcat.training.recipe import Fitted, Options
from tweetcat.training.settings import read_settings
from tweetcat.training.vectors import read_vectors

_FILTERS = {"characters": frequent, "words": frequent, "references": references}
_MOST_VECTORS = 200_000
_SET = r"\s*(?:characters|words|references|vectors)\s*"


class Settings(msgspec.Struct, frozen=True):
    classifier: Annotated[
        Literal["svm", "random-forest", "extra-trees"], Meta(description="svm, random-forest or extra-trees")
    ] = "svm"
    features: Annotated[
        str, Meta(pattern=rf"\A{_SET}(?:,{_SET})*\Z", description="some of characters,words,references,vectors")
    ] = ""


class Features:
    """A corpus under the named feature sets."""

    def __init__(self, corpus: Corpus, names: list[str], vectors: MeanVector | None) -> None:
        self._truth = corpus.truth
        self.dictionary = _dictionary(corpus.texts)
        documents = [content_words(text, self.dictionary) for text in corpus.texts]
        self._tallies = {name: Tally([*map(read, documents)]) for name, read in FEATURES.items() if name in names}
        self._means = [vectors.rows(documents)] if vectors else []

    def learnt_from(self, train: Rows) -> tuple[dict[BagName, Bag], csr_array]:
        """The bags that these rows select, and all rows under them."""
        bags, blocks = {}, []
        for name, tally in self._tallies.items():
            bags[name], block = tally.bag(_FILTERS[name](tally.counts[train], self._truth[train]), train)
            blocks.append(block)
        rows = hstack(blocks + self._means, format="csr")
        if not rows.nnz:
            raise TweetcatError("No feature is seen often enough for this recipe. Add rows, or use word-table.")
        return bags, rows


def fit(corpus: Corpus, options: Options) -> Fitted:
    settings = read_settings(options, Settings)
    check_coset_corpus(corpus)
    names = listed(settings.features or "characters,words,references" + (",vectors" if options.vectors else ""))
    vectors = _mean_vector(options.vectors) if "vectors" in names else None
    features, search = Features(corpus, names, vectors), search_for(settings.classifier, options.seed)

    def trial(train: Rows, test: Rows) -> dict[Any, Margins]:
        _, rows = features.learnt_from(train)
        return search.trial(rows[train], corpus.truth[train], rows[test])

    margins = out_of_fold(corpus, options, trial)
    tuned = tune(corpus, options.seed, margins, margins.__getitem__)
    bags, rows = features.learnt_from(np.arange(len(corpus)))
    model = CosetSvm(features.dictionary, bags, vectors, search.fit(rows, corpus.truth, tuned.choice))
    chosen = {"classifier": settings.classifier, "features": ",".join(names), **tuned.choice._asdict()}
    return fitted("coset-svm", corpus, model.parts(), tuned, chosen)


def _dictionary(texts: list[str]) -> frozenset[str]:
    """Stop words and the words that the corpus repeats. Very short ones would split anything."""
    seen = Counter(word for text in texts for word in content_words(text) if word.isalpha() and word.islower())
    return STOP_WORDS | {word for word, times in seen.items() if times > 1 and len(word) > 2}


def _mean_vector(path: Path | None) -> MeanVector:
    if path is None:
        raise TweetcatError("The feature set `vectors` needs word vectors. Pass --vectors, or leave that set out.")
    vectors = read_vectors(path)
    rows: dict[str, int] = {}
    for word, row in vectors.rows.items():
        if word.isalpha() and len(rows) < _MOST_VECTORS:
            rows.setdefault(folded(word), row)
    if not rows:
        raise TweetcatError(f"{path} has no vector for any word. Pass other vectors to --vectors.")
    used, word_rows = np.unique(list(rows.values()), return_inverse=True)
    # What all vectors have in common would otherwise make every mean alike.
    matrix = normalize(vectors.matrix[used] - vectors.matrix[used].mean(axis=0))
    return MeanVector(columns_of(rows), word_rows.astype(np.int32), matrix.astype(np.float16))
