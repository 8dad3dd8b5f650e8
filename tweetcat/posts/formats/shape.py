"""What a source format tells the decoder about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Raw, Struct

from tweetcat.posts.post import Kind, Post

Found = Post | list[Post] | None
"""A post, a page of them, or nothing to label. `created_at` is left as it was written, for the decoder to convert."""

Never = Annotated[int, Meta(gt=0, lt=0)]
"""No value fits, so a message that has a field of this type is refused."""


class Mismatch(ValueError):
    """The message has a shape's key but is not of that shape."""


@dataclass(frozen=True)
class Shape:
    """A message with any of `keys` at its top level is decoded as `fields` and given to `read`."""

    keys: tuple[str, ...]
    fields: type[Struct]
    read: Callable[[Any], Found | Raw]
    """An envelope gives its contents, as Raw."""


class Shortcut(NamedTuple):
    """Reads a message in one pass, and raises for any that the full search of shapes might read otherwise."""

    decode: Callable[[Any], Any]
    read: Callable[[Any], Any]


def relation(retweet: str | None, edit: str | None, quote: str | None, reply: str | None) -> tuple[Kind, str | None]:
    """The `kind` and `ref_id` of a post that may refer to several others."""
    if retweet:
        return "retweet", retweet
    if edit:
        return "edit", edit
    if quote:
        return "quote", quote
    return ("reply", reply) if reply else ("post", None)


def retweet_text(handle: str | None, original: str, cut_copy: str = "") -> str:
    """The form in which the models saw retweets. Where the author is missing, the cut copy still names them."""
    if not handle and cut_copy.startswith("RT @"):
        handle = cut_copy[4:].partition(":")[0]
    return f"RT @{handle}: {original}" if handle else original


def language(tag: object) -> str | None:
    return tag if type(tag) is str and 0 < len(tag) < 64 else None
