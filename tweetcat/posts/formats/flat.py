"""Flat JSON, such as {"id": "1", "text": "..."}."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from tweetcat.posts.formats.shape import Never, Shape
from tweetcat.posts.ids import exact_id
from tweetcat.posts.post import Post
from tweetcat.text.entities import unescape


class Flat(Struct, gc=False):
    text: str
    id: Any = None
    lang: Annotated[str, Meta(min_length=1, max_length=63)] | None = None
    created_at: Any = None
    quoted_text: str | None = None
    # A message that uses one of these other names is left to `other`, so that this path need not look at them.
    id_str: Never = 0
    full_text: Never = 0
    tweet_id: Never = 0
    tweetId: Never = 0
    status_id: Never = 0
    post_id: Never = 0
    Id: Never = 0
    ID: Never = 0
    language: Never = 0
    idioma: Never = 0
    createdAt: Never = 0
    timestamp: Never = 0
    datetime: Never = 0
    date: Never = 0
    fecha: Never = 0


def read(flat: Flat) -> Post:
    # The busiest path of all: a call is made only where there is work for it.
    key, text = flat.id, flat.text
    return Post(
        key if type(key) is str and key.isdigit() and len(key) < 32 else exact_id(key),
        unescape(text) if "&" in text else text,
        None,
        "post",
        None,
        flat.lang,
        flat.created_at,
        flat.quoted_text and unescape(flat.quoted_text),
    )


SHAPES = [Shape(("text",), Flat, read)]
