"""Grid search by cross-validation, with held-out scores that their own labels did not choose."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from tweetcat.bundles.bundle import decide
from tweetcat.errors import TweetcatError
from tweetcat.models.published.estimators import Margins
from tweetcat.models.published.scoring import STEEPEST, Link
from tweetcat.models.scorer import Parts
from tweetcat.text.scanner import scan
from tweetcat.training.corpus import Corpus, Rows
from tweetcat.training.folds import folds
from tweetcat.training.measures import macro_f1, measure
from tweetcat.training.recipe import Fitted, Options

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Tuned(Generic[Choice]):
    choice: Choice
    link: Link
    held_out: NDArray[np.floating]


def out_of_fold(
    corpus: Corpus, options: Options, trial: Callable[[Rows, Rows], Mapping[Choice, Margins]]
) -> dict[Choice, Margins]:
    """Every row's margins under each choice. `trial` fits on its first rows and scores its second."""
    margins: dict[Choice, Margins] = defaultdict(lambda: np.zeros(corpus.truth.shape))
    for train, test in options.progress(folds(corpus, options.seed), "Cross-validating"):
        for label, applies in zip(corpus.labels, corpus.truth[train].T, strict=True):
            if applies.all() or not applies.any():
                raise TweetcatError(f"Cross-validation needs more rows with and without the label {label!r}. Add some.")
        for choice, scored in trial(train, test).items():
            margins[choice][test] = scored
    return dict(margins)


def tune(
    corpus: Corpus, seed: int, grid: Iterable[Choice], margins: Callable[[Choice], Margins], default: int = -1
) -> Tuned[Choice]:
    """The best choice and its link, given each choice's out-of-fold margins.

    The best of many scores flatters. So each fold is scored under the choice and the link that the other folds prefer.
    """
    choices, splits, multi_label = list(grid), folds(corpus, seed), corpus.multi_label
    judges = [*(train for train, _ in splits), np.arange(len(corpus))]
    merits = []
    for choice in choices:
        decided = decide(Link(1, multi_label, default)(margins(choice)), multi_label)
        merits.append([_merit(corpus.truth[rows], decided[rows], multi_label) for rows in judges])
    best = [choices[index] for index in np.argmax(merits, axis=0)]
    links = [
        _fit_link(margins(choice)[rows], corpus.truth[rows], multi_label, default)
        for choice, rows in zip(best, judges, strict=True)
    ]
    held_out = np.empty(corpus.truth.shape)
    for (_, test), choice, link in zip(splits, best, links, strict=False):
        held_out[test] = link(margins(choice)[test])
    return Tuned(best[-1], links[-1], held_out)


def fitted(kind: str, corpus: Corpus, parts: Parts, tuned: Tuned[Any], settings: dict[str, Any]) -> Fitted:
    """Add what `PublishedScorer` needs. The share of words seen once estimates that of unknown words to come."""
    known, uses = np.unique(scan(corpus.texts).hashes, return_counts=True)
    parts = {**parts, **tuned.link.parts("link"), "known_words": known}
    return Fitted(kind, parts, tuned.held_out, settings, unknown_words=float((uses == 1).sum() / max(uses.sum(), 1)))


def _merit(truth: NDArray[np.bool_], decided: NDArray[np.bool_], multi_label: bool) -> float:
    return measure(truth, decided)["label_based_accuracy"] if multi_label else macro_f1(truth, decided)


def _fit_link(margins: Margins, truth: NDArray[np.bool_], multi_label: bool, default: int) -> Link:
    def log_loss(slope: float) -> float:
        probabilities = Link(slope, multi_label, default)(margins)
        right = np.where(truth, probabilities, 1 - probabilities) if multi_label else probabilities[truth]
        return float(-np.log(right.clip(min=1e-300)).mean())

    search = minimize_scalar(log_loss, bounds=(0.1, STEEPEST), options={"xatol": 0.01})
    return Link(float(search.x), multi_label, default)
