"""The three drift measures of the TweetcatDrift alert, on held-out COSET and on other times and countries."""

import re
from pathlib import Path

import numpy as np

import tweetcat
from benchmarks.recipes.trials import options
from benchmarks.tables import heading, row
from shipping.data import coset, folder
from tweetcat.bundles.bundle import Bundle
from tweetcat.labelling import label_posts
from tweetcat.posts.files import read_posts
from tweetcat.posts.post import Post
from tweetcat.training.folds import folds
from tweetcat.training.train import train

WINDOW = 500  # The fewest posts on which the alert fires.
WINDOWS = 200
RULES = Path(__file__).parent.parent / "deploy/prometheus/rules.yml"
MEASURES = ("unknown_words", "confidence", "label_mix")
STREAMS = {
    "Mexico": "mx_news_journalists",
    "Argentina": "ar_politicians",
    "Chile": "cl_reforms2016",
    "Spain 2019": "es_leaders_2019",
    "Spain 2023": "es_politices2023",
}


def thresholds() -> list[float]:
    rules = RULES.read_text()
    return [float(re.findall(rf"job:tweetcat_{name}:\w+ > ([\d.]+)", rules)[0]) for name in MEASURES]


def drift(bundle: Bundle, posts: list[Post]) -> list[float]:
    """What the recording rules work out from the daemon's counters."""
    batch, reference = label_posts(bundle, posts, [""] * len(posts)), bundle.manifest.reference
    mix = np.array([reference.labels[label] for label in bundle.labels])
    return [
        batch.unknown_words / batch.words - reference.unknown_words,
        abs(batch.probabilities.max(axis=1).mean() - reference.confidence),
        np.abs(batch.label_counts / batch.labelled - mix).sum() / 2,
    ]


def report(model: str, stream: str, trials: list[tuple[Bundle, list[Post]]]) -> None:
    random = np.random.default_rng(0)
    windows = np.array(
        [
            drift(bundle, [posts[drawn] for drawn in random.integers(len(posts), size=WINDOW)])
            for bundle, posts in trials
            for _ in range(WINDOWS // len(trials))
        ]
    )
    cells = (f"{column.mean():.3f} ± {column.std():.3f}" for column in windows.T)
    row(model, stream, *cells, f"{(windows > thresholds()).any(axis=1).mean():.1%}")


def main() -> None:
    corpus, unlabelled = coset(), folder() / "unlabelled"
    held_out = [
        (train(corpus.select(rows), options=options()), [Post(None, text) for text in corpus.select(test).texts])
        for rows, test in folds(corpus, seed=0)
    ]
    streams = {
        name: [post for batch in read_posts([unlabelled / f"{file}.jsonl"]) for post in batch.posts]
        for name, file in STREAMS.items()
    }
    heading("model", "tweets", "unknown words", "confidence", "label mix", "windows that alert")
    row("", "alert threshold", *thresholds(), "")
    report("4/5 of COSET", "the held-out fifth", held_out)
    for name in ("Mexico", "Argentina"):
        report("4/5 of COSET", name, [(bundle, streams[name]) for bundle, _ in held_out])
    for name, posts in streams.items():
        report("`election`", name, [(tweetcat.load(), posts)])


if __name__ == "__main__":
    main()
