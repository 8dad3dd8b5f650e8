"""Every recipe beside fastText and TF-IDF + LinearSVC, on COSET and on the TASS topics: score, speed and size."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.recipes.rivals import RIVALS
from benchmarks.recipes.trials import measures, options, resources, scores
from benchmarks.tables import heading, row
from shipping.data import coset, folder, tass
from tweetcat.bundles.storage import read_bundle, write_bundle
from tweetcat.training.corpus import Corpus
from tweetcat.training.recipes import RECIPES
from tweetcat.training.train import train

BATCH, RUNS = 1000, 5


def batches() -> list[list[str]]:
    """Unlabelled tweets, none of them twice."""
    files = sorted((folder("TWEETCAT_DATA") / "unlabelled").glob("*.jsonl"))
    lines = [line for file in files for line in file.read_bytes().splitlines()]
    drawn = np.random.default_rng(0).choice(len(lines), (RUNS + 1, BATCH), replace=False)
    return [[json.loads(lines[line])["text"] for line in batch] for batch in drawn]


def speed(predict: Callable[[list[str]], object], timed: list[list[str]]) -> str:
    """Tweets a CPU-second, to two figures. The first batch only warms up."""
    seconds = []
    for batch in timed:
        start = time.process_time()
        predict(batch)
        seconds.append(time.process_time() - start)
    return f"{float(f'{BATCH / median(seconds[1:]):.2g}'):,.0f}"


def table(title: str, corpus: Corpus, recipes: list[str], timed: list[list[str]]) -> None:
    heading(title, *measures(corpus), "tweets/s", "MB", "training, s")
    for recipe in recipes:
        start = time.process_time()
        bundle = train(corpus, recipe, options(**resources() if recipe == "tass-linguistic" else {}))
        seconds = round(time.process_time() - start)
        with TemporaryDirectory() as parent:
            write_bundle(bundle, saved := Path(parent, recipe))
            size, bundle = sum(file.stat().st_size for file in saved.iterdir()), read_bundle(saved)
        held_out = scores(corpus, bundle.held_out.probabilities)
        row(f"`{recipe}`", *held_out, speed(bundle.predict, timed), f"{size / 1e6:.1f}", seconds)
    for name, rival in RIVALS.items():
        start = time.process_time()
        model, held_out = rival.tuned(corpus)
        seconds = round(time.process_time() - start)
        row(name, *scores(corpus, held_out), speed(model.predict, timed), f"{model.size() / 1e6:.1f}", seconds)


def main() -> None:
    timed = batches()
    table("COSET", coset(), list(RECIPES), timed)
    table("TASS topics", tass(), ["word-table", "tass-linguistic"], timed)


if __name__ == "__main__":
    main()
