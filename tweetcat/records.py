"""The labelled record, and the quick way to write its scores."""

from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import UNSET, Meta, Raw, UnsetType
from numpy.typing import NDArray

from tweetcat.posts.post import Kind

Score = Annotated[float, Meta(ge=0, le=1)]
Reason = Literal["no_text", "language"]

_STEPS = 10_000
_DECIMALS = np.array([b"%.4f" % (step / _STEPS) for step in range(_STEPS + 1)])


class Record(msgspec.Struct, gc=False):
    """One post with its labels. Every key but `extra` and `explanation` is always present."""

    id: Annotated[str, Meta(description="The id that the platform's deletions name, and the message's key.")]
    platform: str | None
    kind: Kind
    ref_id: Annotated[str | None, Meta(description="The post that this one answers, repeats, quotes or replaces.")]
    lang: str | None
    created_at: Annotated[str | None, Meta(description="UTC, ISO 8601.")]
    labelled_at: Annotated[str, Meta(description="UTC, ISO 8601.")]
    text: str | None
    quoted_text: str | None
    label: Annotated[str | None, Meta(description="The label with the highest score.")]
    labels: Annotated[list[str], Meta(description="All that apply; several only with a multi-label bundle.")]
    confidence: Annotated[Score | None, Meta(description="The score of `label`.")]
    scores: dict[str, Score] | None
    reason: Annotated[Reason | None, Meta(description="Why a post has no label. Null for a deletion.")]
    model: Annotated[str, Meta(description="The bundle's name and content digest.")]
    source: Annotated[str, Meta(description="topic/partition/offset, or file:line.")]
    extra: Annotated[dict[str, Any], Meta(description="The fields named by --keep.")] | UnsetType = UNSET
    explanation: Annotated[dict[str, float], Meta(description="With --explain: words and weights.")] | UnsetType = UNSET


def write_scores(labels: tuple[str, ...], probabilities: NDArray[np.floating]) -> tuple[list[float], list[Raw]]:
    """Each row's confidence, and its `scores` as finished JSON, to four decimals.

    Numbers of one width can be copied into a template a column at a time, at a fifth of the cost of encoding them.
    """
    steps = np.rint(probabilities * _STEPS).astype(np.intp).T
    template = _template(labels)
    rows = np.frombuffer(bytearray(template.tobytes()) * len(probabilities), template.dtype)
    for column, scores in enumerate(steps):
        rows[f"score{column}"] = _DECIMALS[scores]
    return (np.maximum.reduce(np.ascontiguousarray(steps)) / _STEPS).tolist(), list(
        map(Raw, rows.view(f"S{rows.itemsize}").tolist())
    )


@lru_cache(maxsize=4)
def _template(labels: tuple[str, ...]) -> NDArray[np.void]:
    fields = {}
    for column, label in enumerate(labels):
        fields[f"key{column}"] = (b"," if column else b"{") + msgspec.json.encode(label) + b":"
        fields[f"score{column}"] = _DECIMALS[0]
    fields["end"] = b"}"
    return np.array(tuple(fields.values()), [(name, f"S{len(text)}") for name, text in fields.items()])
