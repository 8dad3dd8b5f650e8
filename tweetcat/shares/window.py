"""The share window, as it is published."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from tweetcat.records import Score
from tweetcat.shares.correction import DRAWS, MOST_CELLS, OTHER, Floats
from tweetcat.shares.marks import Marker

Count = Annotated[int, Meta(ge=0)]
Shares = dict[str, Score | None]

_TAIL = round(0.025 * (DRAWS + 1)) - 1


class Interval(msgspec.Struct, frozen=True):
    """A 95% interval."""

    low: Score
    high: Score


class ShareWindow(msgspec.Struct, frozen=True, kw_only=True):
    """The topics of the posts that were created in one span of time."""

    window_start: Annotated[str | None, Meta(description="UTC, ISO 8601, and the message's key. Null for `all`.")]
    window_end: Annotated[str | None, Meta(description="The first instant after the window.")]
    final: Annotated[bool, Meta(description="False while the window is open and its figures may change.")]
    model: Annotated[str | None, Meta(description="The model that labelled most of the posts.")]
    models: Annotated[dict[str, Count], Meta(description="Posts by the model that labelled them.")]
    posts: Annotated[Count, Meta(description="Labelled posts, retweets included, each id once.")]
    unlabelled: Annotated[Count, Meta(description="Posts with no text or in another language. They have no share.")]
    uncorrected: Annotated[Count, Meta(description="Posts whose bundle was not at hand, taken at their labels.")]
    counts: Annotated[dict[str, Count], Meta(description="Posts by the labels that the model gave.")]
    shares: Annotated[Shares, Meta(description="Corrected fractions of `posts`. Null when there are none.")]
    intervals: dict[str, Interval]
    shares_without_other: Annotated[Shares, Meta(description="Fractions of the posts on any topic but `other`.")]
    intervals_without_other: dict[str, Interval]


def summarise(
    verdicts: Mapping[int, int], marker: Marker, number: int, length: int | None, *, final: bool
) -> ShareWindow:
    """A window from its posts per verdict."""
    counts, models, unlabelled = Counter[str](), Counter[str](), 0
    histograms: dict[str, Floats] = defaultdict(lambda: np.zeros(MOST_CELLS))
    loose: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for verdict, posts in verdicts.items():
        model, given, cell = marker.verdict(verdict)
        if not given:
            unlabelled += posts
        elif posts:
            models[model] += posts
            counts.update(dict.fromkeys(given, posts))
            if cell is None or not marker.shelf.correction(model):
                loose[model][given] += posts
            else:
                histograms[model][cell] += posts
    labels = sorted({*counts}.union(*map(marker.labels_of, models)) or marker.latest_labels)

    # Posts per label, and last those on any topic. Each model's posts are corrected for that model's mistakes.
    expected = np.zeros((1 + DRAWS, len(labels) + 1))
    for model, histogram in sorted(histograms.items()):
        if correction := marker.shelf.correction(model):
            columns = [*map(labels.index, correction.labels), -1]
            parts = np.column_stack([correction.members, correction.topical])
            expected[:, columns] += histogram.sum() * correction.mixes(histogram) @ parts
    uncorrected = sum(loose.values(), Counter[tuple[str, ...]]())
    for given, posts in uncorrected.items():
        expected[0] += posts * np.array([*(label in given for label in labels), given != (OTHER,)])

    everything = np.full(1 + DRAWS, models.total() - uncorrected.total(), np.float64)
    everything[0] = models.total()
    topics = [label for label in labels if label != OTHER]
    shares, intervals = fractions(labels, expected[:, :-1], everything, uncorrected.total())
    on_topic = fractions(topics, expected[:, list(map(labels.index, topics))], expected[:, -1], uncorrected.total())
    return ShareWindow(
        window_start=instant(number * length) if length else None,
        window_end=instant((number + 1) * length) if length else None,
        final=final,
        model=max(sorted(models), key=models.__getitem__, default=None),
        models=dict(sorted(models.items())),
        posts=models.total(),
        unlabelled=unlabelled,
        uncorrected=uncorrected.total(),
        counts={label: counts[label] for label in labels},
        shares=shares,
        intervals=intervals,
        shares_without_other=on_topic[0],
        intervals_without_other=on_topic[1],
    )


def instant(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def fractions(labels: list[str], parts: Floats, whole: Floats, unknown: int = 0) -> tuple[Shares, dict[str, Interval]]:
    """Row 0 is the estimate and the rest are draws. Those leave out the `unknown` posts, which could be on anything."""
    if whole[0] < 0.5:
        return dict.fromkeys(labels), dict.fromkeys(labels, Interval(0, 1))
    shares = (parts[0] / whole[0]).clip(0, 1)
    draws = np.sort(parts[1:] / (whole[1:, None] + unknown + 1e-9), axis=0)
    # Noise pulls the draws off the estimate, and may have pulled the estimate as far off the truth.
    bias = 0 if unknown else shares - draws[DRAWS // 2]
    # Posts come whole, so half a post either way lets a small window's interval reach 0 and 1.
    lows = (draws[_TAIL] + np.minimum(bias, 0) - 0.5 / whole[0]).clip(0, shares)
    highs = (draws[-1 - _TAIL] + np.maximum(bias, 0) + (unknown + 0.5) / whole[0]).clip(shares, 1)
    shares, lows, highs = np.round([shares, lows, highs], 4).tolist()
    return dict(zip(labels, shares, strict=True)), dict(zip(labels, map(Interval, lows, highs), strict=True))
