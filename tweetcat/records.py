"""The labelled record."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from tweetcat.posts.post import Kind

Score = Annotated[float, Meta(ge=0, le=1)]
Reason = Literal["no_text", "language"]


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
