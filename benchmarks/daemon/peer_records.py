"""How the peers turn a message into the same record that tweetcat writes."""

import html
import pickle
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.peers import normalise

LABELS = ("campaign", "other", "personal", "policy", "political")

Json = dict[str, Any]
Scores = dict[str, float]
Classifier = Callable[[list[str]], list[Scores]]
"""For each text, its scores from the highest down."""


def no_classifier(_: Path) -> Classifier:
    scores = dict(zip(LABELS, (0.8312, 0.0904, 0.0511, 0.0172, 0.0101), strict=True))
    return lambda texts: [scores] * len(texts)


def fasttext(models: Path) -> Classifier:
    from fasttext import load_model

    model = load_model(str(models / "fasttext.bin"))

    @cache
    def names(ranked: tuple[str, ...]) -> list[str]:
        return [LABELS[int(label.removeprefix("__label__"))] for label in ranked]

    def classify(texts: list[str]) -> list[Scores]:
        labels, scores = model.predict(list(map(normalise, texts)), k=-1)
        rows = zip(labels, np.array(scores, np.float64).round(4).tolist(), strict=True)
        return [dict(zip(names(tuple(ranked)), row, strict=True)) for ranked, row in rows]

    return classify


def scikit_learn(models: Path) -> Classifier:
    model = pickle.loads((models / "scikit-learn.pickle").read_bytes())

    def classify(texts: list[str]) -> list[Scores]:
        odds = np.exp(model.margins(texts))
        order = np.argsort(-odds, axis=1)
        scores = np.take_along_axis(odds / odds.sum(axis=1, keepdims=True), order, axis=1).round(4)
        rows = zip(np.take(LABELS, order).tolist(), scores.tolist(), strict=True)
        return [dict(zip(labels, row, strict=True)) for labels, row in rows]

    return classify


CLASSIFIERS = {"none": no_classifier, "fasttext": fasttext, "scikit-learn": scikit_learn}


def flattened(status: Json) -> Json:
    """A Twitter status as the flat form, with its whole text."""
    text, kind, ref_id = _whole_text(status), "post", status.get("in_reply_to_status_id_str")
    if original := status.get("retweeted_status"):
        text = f"RT @{original['user']['screen_name']}: {_whole_text(original)}"
        kind, ref_id = "retweet", original["id_str"]
    elif ref_id:
        kind = "reply"
    post = {"id": status["id_str"], "text": html.unescape(text), "platform": "twitter", "kind": kind, "ref_id": ref_id}
    return post | {"lang": status["lang"], "created_at": _iso(status["created_at"])}


def record(post: Json, scores: Scores, now: str, source: str) -> Json:
    label = next(iter(scores))
    return {
        "id": post["id"],
        "platform": post.get("platform"),
        "kind": post.get("kind", "post"),
        "ref_id": post.get("ref_id"),
        "lang": post["lang"],
        "created_at": post["created_at"],
        "labelled_at": now,
        "text": post["text"],
        "quoted_text": None,
        "label": label,
        "labels": [label],
        "confidence": scores[label],
        "scores": scores,
        "reason": None,
        "model": "election-000000000000",
        "source": source,
    }


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")[:23] + "Z"


def _whole_text(status: Json) -> str:
    return str(status["extended_tweet"]["full_text"] if "extended_tweet" in status else status["text"])


@lru_cache(maxsize=1024)
def _iso(created: str) -> str:
    return f"{datetime.strptime(created, '%a %b %d %H:%M:%S +0000 %Y'):%Y-%m-%dT%H:%M:%S}.000Z"
