"""How close the shares come to the truth, beside counting and QuaPy's methods. Needs `pip install quapy`.

A bundle's out-of-fold rows are split in two at random. Every method learns its correction from one half, and is
given windows drawn from the other half in a random mix of topics. All methods see the same scores.
"""

from collections import defaultdict

import click
import numpy as np
from rich.console import Console
from rich.table import Table

import tweetcat
from tweetcat.shares.correction import OTHER, Correction
from tweetcat.shares.window import fractions


def trials(bundle, *, posts, splits, windows, off_topic=0.0, peers=None):
    """By method, each window's absolute errors; and for tweetcat, whether each interval held the truth, and its width.

    `off_topic` is the fraction of each window that is drawn from the bundle's off-topic rows.
    """
    held_out, labels, random = bundle.held_out, bundle.labels, np.random.default_rng(2015)
    errors, covered, widths = defaultdict(list), [], []
    for _ in range(splits):
        learn, strays = (random.permutation(len(rows)) % 2 == 0 for rows in (held_out.truth, held_out.off_topic))
        known = held_out.probabilities[learn], held_out.truth[learn]
        correction = Correction.fit(labels, *known, held_out.off_topic[strays], bundle.multi_label)
        rivals = peers(*known) if peers else {}
        for _ in range(windows):
            asides = round(off_topic * posts)
            sizes = random.multinomial(posts - asides, random.dirichlet(np.ones(len(labels))))
            pools = (np.flatnonzero(~learn & has_label) for has_label in held_out.truth.T)
            rows = np.concatenate(list(map(random.choice, pools, sizes)))
            scores = np.vstack([held_out.probabilities[rows], random.choice(held_out.off_topic[~strays], asides)])
            truth = (held_out.truth[rows].sum(axis=0) + asides * (np.array(labels) == OTHER)) / posts

            parts = posts * correction.mixes(np.bincount(correction.cells(scores))) @ correction.members
            shares, intervals = fractions(list(labels), parts, np.full(len(parts), posts))
            estimates = {"tweetcat": list(shares.values()), "counting labels": bundle.decide(scores).mean(axis=0)}
            for name, estimate in (estimates | {name: rival(scores) for name, rival in rivals.items()}).items():
                errors[name].append(np.abs(estimate - truth))
            lows, highs = np.array([(interval.low, interval.high) for interval in intervals.values()]).T
            covered.append((lows <= truth) & (truth <= highs))
            widths.append(highs - lows)
    return errors, covered, widths


def quapy_methods(scores, truth):
    from quapy.method.aggregative import EMQ, PACC, DMy, KDEyML
    from sklearn.base import BaseEstimator, ClassifierMixin

    class Scored(ClassifierMixin, BaseEstimator):
        """A classifier whose input is its output."""

        def fit(self, rows, labels):
            self.classes_ = np.unique(labels)
            return self

        def predict_proba(self, rows):
            return rows / rows.sum(axis=1, keepdims=True, dtype=np.float64)

        def predict(self, rows):
            return rows.argmax(axis=1)

    rows = scores, truth.argmax(axis=1)
    given = {"classifier": Scored().fit(*rows), "fit_classifier": False, "val_split": rows}
    methods = {
        "PACC": PACC(**given),
        "DMy": DMy(**given),
        "EMQ": EMQ(Scored().fit(*rows), fit_classifier=False),
        "EMQ, BCTS calibration": EMQ(**given, calib="bcts"),
        **{f"KDEy-ML, bandwidth {width}": KDEyML(**given, bandwidth=width) for width in (0.05, 0.1, 0.2)},
    }
    return {f"QuaPy {name}": method.fit(*rows).predict for name, method in methods.items()}


@click.command(help=__doc__)
@click.option("--splits", default=20)
@click.option("--windows", default=5, help="For each split.")
def main(splits, windows):
    election, topics = tweetcat.load(), tweetcat.load("topics")
    cases = [
        (election, 1000, 0.0, quapy_methods),
        (election, 100, 0.0, None),
        (election, 5, 0.0, None),
        (election, 1000, 0.9, None),
        (topics, 1000, 0.0, None),
    ]
    table = Table("bundle", "posts", "off topic", "method", "error, points", "coverage", "width, points", box=None)
    for bundle, posts, off_topic, peers in cases:
        errors, covered, widths = trials(
            bundle, posts=posts, splits=splits, windows=windows, off_topic=off_topic, peers=peers
        )
        for name, missed in errors.items():
            intervals = [f"{np.mean(covered):.1%}", f"{100 * np.mean(widths):.1f}"] if name == "tweetcat" else []
            table.add_row(bundle.id, str(posts), f"{off_topic:.0%}", name, f"{100 * np.mean(missed):.2f}", *intervals)
    Console(width=130).print(table)


if __name__ == "__main__":
    main()
