"""tweetcat's own records, so that history can be labelled again."""

from typing import Any

from msgspec import Struct

from tweetcat.posts.formats.shape import Shape
from tweetcat.posts.ids import exact_id
from tweetcat.posts.post import Kind, Post


class Record(Struct, gc=False):
    kind: Kind
    ref_id: str | None
    text: str | None
    id: Any = None
    platform: str | None = None
    lang: str | None = None
    created_at: Any = None
    quoted_text: str | None = None


def read(record: Record) -> Post:
    """The texts stay as they are: their entities have been decoded once already."""
    return Post(
        exact_id(record.id), record.text, record.platform, record.kind, record.ref_id, record.lang,
        record.created_at, record.quoted_text,
    )  # fmt: skip


SHAPES = [Shape(("ref_id",), Record, read)]
