"""A post, whatever format it arrived in."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

Kind = Literal["post", "reply", "retweet", "quote", "edit", "delete"]


class Post(Struct, gc=False):
    """The first fields of a labelled record, written just as they are. A post without an id takes its source as one."""

    id: str | None = None
    text: str | None = None
    platform: str | None = None
    kind: Kind = "post"
    ref_id: str | None = None
    lang: str | None = None
    created_at: str | None = None
    quoted_text: str | None = None
    extra: dict[str, Any] | UnsetType = UNSET
