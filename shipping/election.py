"""`election`: COSET's five labels, and a gate that sends off-topic posts to `other`."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shipping import data
from shipping.spaces import spaces
from tweetcat.bundles.bundle import decide
from tweetcat.models.kernels import Floats, Numbers
from tweetcat.models.word_table import KIND, to_probabilities
from tweetcat.text.fingerprints import fingerprints
from tweetcat.training.corpus import Corpus
from tweetcat.training.folds import folds
from tweetcat.training.measures import calibration_error, macro_f1
from tweetcat.training.recipe import Fitted, Options
from tweetcat.training.recipes.word_table import lifted
from tweetcat.training.table.calibration import calibrate
from tweetcat.training.table.features import Features, Mix
from tweetcat.training.table.ridge import Ridge, balance, cross_fit, signs

OFF_TOPIC = ("sports", "soccer", "music", "entertainment", "films", "technology", "literature")
ON_TOPIC = ("politics", "economy")

RIDGE = Ridge(Mix(spelling=1, meaning=2.5), penalty=4.5, shard=10_000)
WRITTEN_WEIGHT = 0.5
LIFT = 0.25
GATE_SLOPE, GATE_AT = 5.0, 0.09
GATED_ALREADY = -0.4  # Off the logit of `other`, which the gate also feeds.
# The gate's row weights, for (on topic, off topic). Above all it must let election tweets through.
GATE_COSET, GATE_WRITTEN, GATE_TASS = (3.0, 2.0), (1.0, 1.0), (0.3, 1.0)
REPEATS = range(100, 105)  # The settings were chosen on other splits.


@dataclass(frozen=True)
class Rows:
    """COSET, then the model-written posts, then TASS, which only the gate learns from."""

    corpus: Corpus
    coset: Corpus
    written: slice
    tass: slice
    off_topic: NDArray[np.bool_]
    """Of the TASS rows."""


def gather() -> Rows:
    coset, tass = data.coset(), data.tass()
    written, other = data.written().under(coset.labels), coset.labels.index("other")
    on, off = (
        tass.truth[:, [tass.labels.index(label) for label in side]].any(axis=1) for side in (ON_TOPIC, OFF_TOPIC)
    )
    tass, off = tass.select(np.flatnonzero(on | off)), (off & ~on)[on | off]
    truth = np.concatenate([coset.truth, written.truth, off[:, None] & (np.arange(len(coset.labels)) == other)])
    corpus = Corpus(coset.texts + written.texts + tass.texts, coset.labels, truth)
    end = len(coset) + len(written)
    return Rows(corpus, coset, slice(len(coset), end), slice(end, None), off)


def fit(options: Options) -> tuple[Corpus, Fitted, dict[str, float]]:
    rows = gather()
    corpus, coset, other = rows.corpus, rows.coset, rows.coset.labels.index("other")
    features = Features(corpus.texts, spaces(corpus.texts[: rows.written.stop]))
    runs = [_fit_once(rows, features, seed) for seed in options.progress(REPEATS, "Cross-validating election")]
    duals, bias, probabilities = runs[0]
    table = features.table(duals, bias, RIDGE.mix, gate=other, labelled=rows.written.stop)
    fitted = Fitted(
        KIND,
        table.parts(),
        probabilities[: len(coset)],
        {"meaning": RIDGE.mix.meaning, "penalty": RIDGE.penalty, "lift": LIFT, "words": len(table.keys)},
        unknown_words=features.vocabulary.unknown_words(coset.texts, features.vocabulary.used_in(rows.written)),
        off_topic=probabilities[rows.tass][rows.off_topic],
        also_seen=fingerprints(corpus.texts[len(coset) :]),
    )
    scores = [_scores(rows, probabilities) for _, _, probabilities in runs]
    means = {name: float(np.mean([score[name] for score in scores])) for name in scores[0]}
    return replace(coset, sources=("COSET train and dev",)), fitted, means


def _fit_once(rows: Rows, features: Features, seed: int) -> tuple[Floats, Numbers, Numbers]:
    """The duals and the bias of the labels and the gate, and every row's held-out probabilities."""
    corpus, coset, other = rows.corpus, rows.coset, rows.coset.labels.index("other")
    written = np.arange(len(corpus))[rows.written]
    splits = [(np.union1d(training, written), test) for training, test in folds(corpus, seed)]
    weights = np.zeros(len(corpus), np.float32)
    weights[: len(coset)], weights[rows.written] = balance(coset.truth), WRITTEN_WEIGHT
    labels = cross_fit(features, RIDGE, signs(corpus.truth), weights, splits)
    for part, (on, off) in ((slice(len(coset)), GATE_COSET), (rows.written, GATE_WRITTEN), (rows.tass, GATE_TASS)):
        weights[part] = np.where(corpus.truth[part, other], off, on)
    gate = cross_fit(features, RIDGE, signs(corpus.truth[:, [other]]), weights, splits)

    within = [(training[training < len(coset)], test[test < len(coset)]) for training, test in splits]
    matrix, bias, coset_logits = calibrate(labels.margins[: len(coset)], coset.truth, False, within)
    shift = lifted(coset, LIFT) + GATED_ALREADY * (np.arange(len(bias)) == other)
    logits = np.concatenate([coset_logits, labels.margins[len(coset) :] @ matrix + bias]) + shift
    logits = np.column_stack([logits, GATE_SLOPE * (gate.margins - GATE_AT)])
    duals = np.column_stack([labels.duals @ matrix, GATE_SLOPE * gate.duals]).astype(np.float32)
    return duals, np.append(bias + shift, -GATE_SLOPE * GATE_AT), to_probabilities(logits, False, other)


def _scores(rows: Rows, probabilities: Numbers) -> dict[str, float]:
    coset, decided = rows.coset, decide(probabilities, False)
    other = decided[rows.tass, coset.labels.index("other")]
    return {
        "repeated_macro_f1": macro_f1(coset.truth, decided[: len(coset)]),
        "repeated_calibration_error": calibration_error(coset.truth, probabilities[: len(coset)], False),
        "off_topic_called_other": float(other[rows.off_topic].mean()),
        "politics_and_economy_called_other": float(other[~rows.off_topic].mean()),
    }
