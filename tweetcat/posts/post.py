"""A post, whatever format it arrived in."""

from typing import Any, Literal

import msgspec

Kind = Literal["post", "reply", "retweet", "quote", "edit", "delete"]


class Post(msgspec.Struct, gc=False):
    """The fields of a labelled record that come from the input. A post without an id takes its source as one."""

    id: str | None = None
    text: str | None = None
    platform: str | None = None
    kind: Kind = "post"
    ref_id: str | None = None
    lang: str | None = None
    created_at: str | None = None
    quoted_text: str | None = None
    extra: dict[str, Any] | None = None
