"""The default recipe: a word table, with its settings chosen by cross-validation."""

import numpy as np

from tweetcat.models.word_table import KIND
from tweetcat.text.fingerprints import fingerprints
from tweetcat.training.corpus import Corpus
from tweetcat.training.folds import folds
from tweetcat.training.recipe import Fitted, Options
from tweetcat.training.table.calibration import calibrate, held_out_logits, probabilities
from tweetcat.training.table.features import Features
from tweetcat.training.table.ridge import balance, fit_duals, held_out_margins
from tweetcat.training.table.spaces import pretrained
from tweetcat.training.vectors import read_vectors


def fit(corpus: Corpus, options: Options) -> Fitted:
    spaces = [pretrained(read_vectors(options.vectors), 150_000)] if options.vectors else []
    features, rows, splits = Features(corpus.texts, spaces), np.arange(len(corpus)), folds(corpus, options.seed)
    similarity, weights = features.similarity(rows, 1, 1), balance(corpus.truth)
    margins = held_out_margins(similarity, corpus.truth, weights, splits, 1.5)
    logits = held_out_logits(margins, corpus.truth, corpus.multi_label, weights, splits)
    calibration = calibrate(margins, corpus.truth, corpus.multi_label, weights)
    duals = fit_duals(similarity, corpus.truth, weights, rows, 1.5)
    table = features.table((duals @ calibration.matrix).astype(np.float32), calibration.bias, 1, 1)
    unknown = features.unknown_words(rows, fingerprints(corpus.texts))
    return Fitted(KIND, table.parts(), probabilities(logits, corpus.multi_label), {}, unknown_words=unknown)
