"""The learning curve of `tweetcat sample` against random picks, with COSET's labels standing in for the analyst."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.stats import sem

from benchmarks.recipes.trials import options
from benchmarks.tables import heading, row
from shipping.data import coset
from tweetcat.bundles.bundle import Bundle
from tweetcat.training.corpus import Corpus
from tweetcat.training.folds import folds
from tweetcat.training.measures import macro_f1
from tweetcat.training.sampling.picking import pick
from tweetcat.training.train import train

SIZES = (100, 200, 400, 600, 800)
SEEDS = (0, 1)
PLOT = Path(__file__).parent.parent / "docs/images/sampling.svg"

Picker = Callable[[list[str], Bundle, int], list[int]]
PICKERS: dict[str, Picker] = {"tweetcat sample": pick, "random": lambda texts, bundle, count: list(range(count))}


def curve(pool: Corpus, test: Corpus, picker: Picker, seed: int) -> Iterator[float]:
    """Every picker starts from the same random rows."""
    labelled, rest = np.split(np.random.default_rng(seed).permutation(len(pool)), [SIZES[0]])
    for step in [*np.diff(SIZES), 0]:
        bundle = train(pool.select(labelled), options=options())
        yield macro_f1(test.truth, bundle.decide(bundle.predict_proba(test.texts)))
        picks = picker(pool.select(rest).texts, bundle, step) if step else []
        labelled, rest = np.append(labelled, rest[picks]), np.delete(rest, picks)


def plot(curves: dict[str, NDArray[np.floating]]) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for (name, scores), colour in zip(curves.items(), ("#0072b2", "#e69f00"), strict=True):
        mean, error = scores.mean(axis=0), sem(scores)
        axes.plot(SIZES, mean, marker="o", color=colour, label=name)
        axes.fill_between(SIZES, mean - error, mean + error, color=colour, alpha=0.15, linewidth=0)
    axes.set(xlabel="labelled tweets", ylabel="macro-F1 on held-out COSET")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(PLOT, metadata={"Date": None})


def main() -> None:
    corpus = coset()
    trials = [(corpus.select(pool), corpus.select(test), seed) for seed in SEEDS for pool, test in folds(corpus, seed)]
    curves = {
        name: np.array([list(curve(pool, test, picker, seed)) for pool, test, seed in trials])
        for name, picker in PICKERS.items()
    }
    heading("labelled tweets", *map(str, SIZES))
    for name, scores in curves.items():
        row(name, *scores.mean(axis=0))
    gains = np.subtract(*curves.values())
    row("gain ± standard error", *(f"{gain.mean():+.3f} ± {sem(gain):.3f}" for gain in gains.T))
    plot(curves)


if __name__ == "__main__":
    main()
