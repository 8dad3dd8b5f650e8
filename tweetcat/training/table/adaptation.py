"""Adapting a word table to new rows: a second model learns from the first one's mistakes, and the two are added."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from tweetcat.bundles.bundle import Bundle
from tweetcat.errors import TweetcatError
from tweetcat.models.kernels import NO_GATE, Floats, Numbers
from tweetcat.models.word_table import KIND, Table, WordTable, to_probabilities
from tweetcat.training.corpus import Corpus, Rows
from tweetcat.training.recipe import Fitted, Progress
from tweetcat.training.table.features import Features, Mix
from tweetcat.training.table.ridge import Ridge, balance, cross_fit
from tweetcat.training.table.spaces import Space

_PENALTY = 1.5
_KEEPS = (1.0, 0.85, 0.7, 0.5, 0.35, 0.25)  # How much of the old logits to keep,
_STEPS = (0.0, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0)  # and how far to follow the second model.


def adapt(
    start: Bundle, corpus: Corpus, spaces: list[Space], splits: list[tuple[Rows, Rows]], progress: Progress
) -> Fitted:
    if not isinstance(old := start.scorer, WordTable):
        raise TweetcatError(f"{start.id} is a {start.manifest.kind} bundle, and only a {KIND} can be adapted.")
    if corpus.multi_label and not start.multi_label:
        raise TweetcatError(f"{start.id} gives one label a post, and some rows have several. Keep one in each.")
    features = Features(corpus.texts, spaces, len(old.table.ngrams))
    old_rows = old.word_rows(features.vocabulary.words)
    # The old table's divisor must serve the new pushes too, so they all go into its spelling block.
    norms, counts = old_rows[:, 0, -1], features.vocabulary.counts
    features.normalise_by(norms, norms)
    sizes = ((counts @ block.norms).sum() for block in (features.spelling, features.meaning))
    mix = Mix(*(float((counts @ norms).sum() / size) if size else 0.0 for size in sizes))

    logits, gate, weights = old.logits(corpus.texts), int(old.table.gate), balance(corpus.truth)
    # The less of the old model is kept, the more the second must learn of what the old one had right.
    mistakes = np.hstack([_mistakes(keep**2 * logits, corpus.truth, start.multi_label, gate) for keep in _KEEPS])
    fit = cross_fit(features, Ridge(mix, _PENALTY), mistakes, weights, splits, progress)
    duals, margins = (dict(zip(_KEEPS, np.hsplit(array, len(_KEEPS)), strict=True)) for array in fit)

    def held_out(keep: float, step: float) -> Numbers:
        return to_probabilities(keep * logits + step * margins[keep], start.multi_label, gate)

    def loss(choice: tuple[float, float]) -> float:
        chances = held_out(*choice)
        right = np.where(corpus.truth, chances, 1 - chances if start.multi_label else 1)
        return float(-weights @ np.log(right.clip(min=1e-6)).sum(axis=1))

    keep, step = min(product(_KEEPS, _STEPS), key=loss)
    table = _added(old.table, old_rows, keep, features, duals[keep] * step, mix)
    known = np.isin(features.vocabulary.words.hashes, old.table.keys[: old.table.taught])
    return Fitted(
        KIND,
        table.parts(),
        held_out(keep, step),
        {"keep": keep, "step": step},
        start.manifest.threshold,
        features.vocabulary.unknown_words(corpus.texts, known),
        start.held_out.off_topic,
        start.held_out.fingerprints,
    )


def _mistakes(logits: Numbers, truth: NDArray[np.bool_], multi_label: bool, gate: int) -> Floats:
    """The slope of each row's log-likelihood along each logit."""
    on_topic = to_probabilities(np.ascontiguousarray(logits[:, : truth.shape[1]]), multi_label)
    if gate == NO_GATE:
        return (truth - on_topic).astype(np.float32)
    # A row with the gate's label could have got it either way, and the two ways share the blame.
    gated = to_probabilities(logits[:, -1:].copy(), True)[:, 0]
    by_gate = truth[:, gate] * gated / (gated + (1 - gated) * on_topic[:, gate] + 1e-12)
    return np.column_stack([(truth - on_topic) * (1 - by_gate[:, None]), by_gate - gated]).astype(np.float32)


def _added(old: Table, old_rows: Floats, keep: float, features: Features, duals: Floats, mix: Mix) -> Table:
    """`old_rows` are the old table's rows for the words of `features`."""
    hashes = features.vocabulary.words.hashes
    untouched = ~np.isin(old.keys, hashes)
    words, ngrams = np.concatenate([old_rows, old.words[untouched]]), old.ngrams.astype(np.float32)
    words[..., :-1] *= keep
    words[: len(old_rows), 0, :-1] += sum(features.pushes(duals, mix))
    ngrams[:, :-1] = keep * ngrams[:, :-1] + features.ngram_rows(duals, mix)[:, :-1]
    keys = np.append(hashes, old.keys[untouched])
    taught = np.isin(keys, np.append(old.keys[: old.taught], hashes[features.vocabulary.used_in()]))
    order = np.argsort(~taught, kind="stable")
    bias, count = keep * old.bias + duals.sum(axis=0), np.array(taught.sum(), np.int32)
    return Table(keys[order], words[order].astype(np.float16), ngrams.astype(np.float16), bias, old.gate, count)
