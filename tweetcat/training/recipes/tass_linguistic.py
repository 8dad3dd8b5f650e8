"""A linguistic approach to the TASS topics: tags, lemmas, categories and dependency triplets under one-vs-all SVMs."""

import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from tweetcat.errors import TweetcatError
from tweetcat.linguistics.analysis import Analyser
from tweetcat.linguistics.lexicon import Lexicon, read_lexicon
from tweetcat.linguistics.tagger import train_tagger
from tweetcat.linguistics.treebank import read_treebank
from tweetcat.linguistics.triplets import FEATURE_SET, VIEWS, needs
from tweetcat.models.published.bags import columns_of
from tweetcat.models.published.estimators import Linear, Margins
from tweetcat.models.published.tass_linguistic import TassLinguistic, presence
from tweetcat.training.corpus import Corpus, Rows
from tweetcat.training.published.classifiers import oversampled
from tweetcat.training.published.inputs import listed, required_parser
from tweetcat.training.published.selection import informative
from tweetcat.training.published.tally import all_columns
from tweetcat.training.published.tuning import Tuned, fitted, out_of_fold, tune
from tweetcat.training.recipe import Fitted, Options
from tweetcat.training.settings import read_settings

_CS = (0.3, 1.0, 3.0)
_BATCH = 500


class Settings(msgspec.Struct, frozen=True):
    features: str = ""
    filter: Annotated[bool, Meta(description="true or false")] = True
    treebank: str = ""
    lexicon: str = ""


def fit(corpus: Corpus, options: Options) -> Fitted:
    settings = read_settings(options, Settings)
    analyser = analyser_for(settings, options)
    starts = options.progress(range(0, len(corpus), _BATCH), "Analysing")
    documents = [features for start in starts for features in analyser.features(corpus.texts[start : start + _BATCH])]
    columns = all_columns(documents)
    rows = presence(documents, columns)
    tuned = cross_validate(corpus, rows, settings.filter, options)
    svms = _fit_svms(rows, corpus.truth, settings.filter, [tuned.choice], options.seed)[tuned.choice]
    used = np.count_nonzero(svms.weights, axis=1) > 0
    model = TassLinguistic(analyser, columns_of(compress(columns, used)), Linear(svms.weights[used], svms.bias))
    report = {"features": ",".join(analyser.feature_sets), "filter": settings.filter, "c": tuned.choice}
    return fitted("tass-linguistic", corpus, model.parts(), tuned, report)


def analyser_for(settings: Settings, options: Options) -> Analyser:
    usual = "word,lemma,lemma//lemma" + ",fine-tag" * bool(settings.treebank) + ",category" * bool(settings.lexicon)
    feature_sets = listed(settings.features or usual)
    if wrong := [name for name in feature_sets if not re.match(FEATURE_SET, name)]:
        raise TweetcatError(
            f"{wrong[0]!r} is not a feature set. Use {', '.join(VIEWS)}, bigrams such as lemma-bigram, "
            "or triplets such as lemma/arc/category."
        )
    needed = needs(feature_sets)
    _check_given("treebank", settings.treebank, needed.tagger, "Tags need CoNLL-U files, such as AnCora's")
    _check_given("lexicon", settings.lexicon, needed.lexicon, "Categories need a LIWC .dic file or a table of lemmas")
    lexicon = read_lexicon(Path(settings.lexicon).expanduser()) if needed.lexicon else Lexicon()
    parser = required_parser(options, without="features=word,word-bigram") if needed.parser else None
    treebank = [Path(name).expanduser() for name in listed(settings.treebank)]
    return Analyser(feature_sets, parser, train_tagger(read_treebank(treebank)) if needed.tagger else None, lexicon)


def cross_validate(corpus: Corpus, rows: csr_array, filtered: bool, options: Options) -> Tuned[float]:
    """Filtering and oversampling happen inside each training fold."""

    def trial(train: Rows, test: Rows) -> dict[float, Margins]:
        by_c = _fit_svms(rows[train], corpus.truth[train], filtered, _CS, options.seed)
        return {c: svms.margins(rows[test]) for c, svms in by_c.items()}

    margins = out_of_fold(corpus, options, trial)
    default = next((column for column, label in enumerate(corpus.labels) if label.lower() in ("other", "otros")), -1)
    return tune(corpus, options.seed, margins, margins.__getitem__, default)


def _check_given(key: str, value: str, needed: bool, need: str) -> None:
    if needed and not value:
        raise TweetcatError(f"{need}. Pass --set {key}=FILE.")
    if value and not needed:
        raise TweetcatError(f"A {key} is given, but no feature set uses it. Leave it out, or change --set features.")


def _fit_svms(
    rows: csr_array, truth: NDArray[np.bool_], filtered: bool, cs: Sequence[float], seed: int
) -> dict[float, Linear]:
    """A label for which no feature is kept never fires."""
    width, label_count = rows.shape[1], truth.shape[1]
    by_c = {c: Linear(np.zeros((width, label_count)), np.full(label_count, -1.0)) for c in cs}
    for column, applies in enumerate(truth.T):
        kept = np.flatnonzero(informative(rows, applies)) if filtered else np.unique(rows.indices)
        if not len(kept):
            continue
        chosen, repeats = rows[:, kept], oversampled(applies, seed)
        for c, svms in by_c.items():
            svm = LinearSVC(C=c, tol=0.01, max_iter=10_000, random_state=seed)
            svm.fit(chosen, applies, sample_weight=repeats)
            svms.weights[kept, column], svms.bias[column] = svm.coef_[0], svm.intercept_[0]
    return by_c
