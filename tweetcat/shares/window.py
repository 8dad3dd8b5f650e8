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
from tweetcat.shares.shelf import Shelf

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


class _Posts:
    """A window's posts, counted in each of the ways that its summary needs."""

    def __init__(self, verdicts: Mapping[int, int], marker: Marker) -> None:
        self.unlabelled = 0
        self.by_label, self.by_model = Counter[str](), Counter[str]()
        self.by_cell: dict[str, Floats] = defaultdict(lambda: np.zeros(MOST_CELLS))
        """For each model whose bundle is at hand."""
        self.uncorrected = Counter[tuple[str, ...]]()
        """Those of the other models, by the labels that they were given."""
        for verdict, posts in verdicts.items():
            model, given, cell = marker.verdict(verdict)
            if not given:
                self.unlabelled += posts
            elif posts:
                self.by_model[model] += posts
                self.by_label.update(dict.fromkeys(given, posts))
                if cell is None or not marker.shelf.correction(model):
                    self.uncorrected[given] += posts
                else:
                    self.by_cell[model][cell] += posts


def summarise(
    verdicts: Mapping[int, int], marker: Marker, number: int, length: int | None, *, final: bool
) -> ShareWindow:
    """A window from its posts per verdict."""
    posts = _Posts(verdicts, marker)
    total, uncorrected = posts.by_model.total(), posts.uncorrected.total()
    labels = sorted({*posts.by_label}.union(*map(marker.labels_of, posts.by_model)) or marker.latest_labels)
    by_label, on_any_topic = _estimate(posts, labels, marker.shelf)

    everything = np.array([total, *[total - uncorrected] * DRAWS], np.float64)
    shares, intervals = fractions(labels, by_label, everything, uncorrected)
    topics = [label for label in labels if label != OTHER]
    by_topic = by_label[:, [labels.index(topic) for topic in topics]]
    shares_without_other, intervals_without_other = fractions(topics, by_topic, on_any_topic, uncorrected)
    return ShareWindow(
        window_start=instant(number * length) if length else None,
        window_end=instant((number + 1) * length) if length else None,
        final=final,
        model=max(sorted(posts.by_model), key=posts.by_model.__getitem__, default=None),
        models=dict(sorted(posts.by_model.items())),
        posts=total,
        unlabelled=posts.unlabelled,
        uncorrected=uncorrected,
        counts={label: posts.by_label[label] for label in labels},
        shares=shares,
        intervals=intervals,
        shares_without_other=shares_without_other,
        intervals_without_other=intervals_without_other,
    )


def _estimate(posts: _Posts, labels: list[str], shelf: Shelf) -> tuple[Floats, Floats]:
    """How many posts truly have each label, and any but `other`. Row 0 is the estimate and the rest are draws."""
    by_label, on_any_topic = np.zeros((1 + DRAWS, len(labels))), np.zeros(1 + DRAWS)
    for model, histogram in sorted(posts.by_cell.items()):
        if correction := shelf.correction(model):
            by_class = histogram.sum() * correction.mixes(histogram)
            by_label[:, [labels.index(label) for label in correction.labels]] += by_class @ correction.members
            on_any_topic += by_class @ correction.topical
    for given, count in posts.uncorrected.items():
        by_label[0, [labels.index(label) for label in given]] += count
        if given != (OTHER,):
            on_any_topic[0] += count
    return by_label, on_any_topic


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
