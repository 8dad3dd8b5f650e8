"""The default recipe: a word table, with its settings chosen by cross-validation."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from tweetcat.bundles.bundle import decide
from tweetcat.errors import TweetcatError
from tweetcat.models.kernels import Numbers
from tweetcat.models.word_table import KIND, to_probabilities
from tweetcat.training.corpus import Corpus
from tweetcat.training.folds import folds
from tweetcat.training.measures import calibration_error, macro_f1, measure
from tweetcat.training.recipe import Fitted, Options
from tweetcat.training.table.adaptation import adapt
from tweetcat.training.table.calibration import calibrate, log_loss
from tweetcat.training.table.features import Features, Mix
from tweetcat.training.table.ridge import Ridge, balance, cross_fit, signs, solve
from tweetcat.training.table.spaces import Space, pretrained

_SEARCH_ROWS = 2500
_MEANINGS = (0.25, 1.0, 2.0)  # Beside a spelling of 1.
_PENALTIES = (0.5, 1.0, 2.0, 4.0, 8.0)
_LIFTS = (0.0, 0.25, 0.5, 0.75, 1.0)
_THRESHOLDS = (0.5, 0.45, 0.4, 0.35)
_CALIBRATED = 0.04


def fit(corpus: Corpus, options: Options) -> Fitted:
    if options.settings:
        raise TweetcatError("The word-table recipe chooses its own settings. Leave out --set.")
    spaces = [pretrained(options.vectors)] if options.vectors else []
    if options.start:
        return adapt(options.start, corpus, spaces, folds(corpus, options.seed), options.progress)
    return fit_in(spaces, corpus, options)


def fit_in(spaces: Sequence[Space], corpus: Corpus, options: Options) -> Fitted:
    features, splits = Features(corpus.texts, spaces), folds(corpus, options.seed)
    ridge = _search(features, corpus, options, _MEANINGS if spaces else (0.0,))
    duals, margins = cross_fit(features, ridge, signs(corpus.truth), balance(corpus.truth), splits, options.progress)
    matrix, bias, logits = calibrate(margins, corpus.truth, corpus.multi_label, splits)
    lift = 0.0 if corpus.multi_label else _best_lift(logits, corpus)
    held_out = to_probabilities(logits + lifted(corpus, lift), corpus.multi_label)
    table = features.table((duals @ matrix).astype(np.float32), bias + lifted(corpus, lift), ridge.mix)
    return Fitted(
        KIND,
        table.parts(),
        held_out,
        {"meaning": ridge.mix.meaning, "penalty": ridge.penalty, "lift": lift, "words": len(table.keys)},
        _best_threshold(held_out, corpus) if corpus.multi_label else 0.5,
        features.vocabulary.unknown_words(corpus.texts),
    )


def lifted(corpus: Corpus, lift: float) -> Numbers:
    """What to add to the logits to favour rare labels. A lift of 1 treats all labels as equally common."""
    return np.asarray(-lift * np.log(corpus.truth.mean(axis=0)))


def _search(features: Features, corpus: Corpus, options: Options, meanings: Sequence[float]) -> Ridge:
    """The settings with the least held-out log loss, on a sample of the rows."""
    rows = np.random.default_rng(options.seed).permutation(len(corpus))[:_SEARCH_ROWS]
    sample = corpus.select(rows)
    splits, targets, weights = folds(sample, options.seed), signs(sample.truth), balance(sample.truth)
    spelling, meaning = features.similarity(rows, Mix(1, 0)), features.similarity(rows, Mix(0, 1)) - 1
    losses = {}
    for weight, penalty in options.progress(list(product(meanings, _PENALTIES)), "Choosing settings"):
        similarity, margins = spelling + weight * meaning, np.zeros_like(targets)
        for training, test in splits:
            margins[test] = similarity[test] @ solve(similarity, targets, weights, training, penalty)
        matrix, bias, _ = calibrate(margins, sample.truth, corpus.multi_label, [])
        losses[Ridge(Mix(1, weight), penalty)] = log_loss(margins @ matrix + bias, sample.truth, corpus.multi_label)
    return min(losses, key=losses.__getitem__)


def _best_lift(logits: Numbers, corpus: Corpus) -> float:
    """For the best macro-F1 among the lifts that leave the scores calibrated."""
    scores = {}
    for lift in _LIFTS:
        probabilities = to_probabilities(logits + lifted(corpus, lift), False)
        if not lift or calibration_error(corpus.truth, probabilities, False) <= _CALIBRATED:
            scores[lift] = macro_f1(corpus.truth, decide(probabilities, False))
    return max(scores, key=scores.__getitem__)


def _best_threshold(probabilities: Numbers, corpus: Corpus) -> float:
    def quality(threshold: float) -> float:
        scores = measure(corpus.truth, decide(probabilities, True, threshold))
        return scores["label_based_accuracy"] + scores["exact_match"]

    return max(_THRESHOLDS, key=quality)
