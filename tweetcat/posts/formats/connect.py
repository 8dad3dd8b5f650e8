"""The Kafka Connect Twitter source, and the envelope that Connect's JSON converter puts around any value."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from tweetcat.posts.formats.shape import Shape, language, relation
from tweetcat.posts.formats.twitter_v1 import deletion
from tweetcat.posts.ids import exact_id
from tweetcat.posts.post import Post
from tweetcat.text.entities import unescape


class Status(Struct, rename="pascal", gc=False):
    id: Any
    text: str | None
    created_at: Any = None
    in_reply_to_status_id: Any = None
    retweet: bool | None = None
    lang: Any = None


def read(status: Status) -> Post:
    """The connector keeps neither the original of a retweet nor its id."""
    kind, ref_id = relation(None, None, None, exact_id(status.in_reply_to_status_id))
    text = status.text and unescape(status.text)
    kind = "retweet" if status.retweet else kind
    return Post(exact_id(status.id), text, "twitter", kind, ref_id, language(status.lang), status.created_at)


class Deletion(Struct, rename="pascal", forbid_unknown_fields=True):
    status_id: Any
    user_id: Any = None


class Envelope(Struct):
    payload: Raw


def unwrap(envelope: Envelope) -> Raw:
    """Under a string schema, the payload is JSON inside a JSON string."""
    quoted = memoryview(envelope.payload)[0] == ord('"')
    return Raw(msgspec.json.decode(envelope.payload, type=str).encode()) if quoted else envelope.payload


SHAPES = [
    Shape(("InReplyToStatusId", "Retweet", "CreatedAt"), Status, read),
    Shape(("StatusId",), Deletion, lambda notice: deletion(exact_id(notice.status_id))),
    Shape(("schema",), Envelope, unwrap),
]
