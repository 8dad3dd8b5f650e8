"""Bluesky's Jetstream."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from tweetcat.posts.formats.shape import Mismatch, Shape, language, relation
from tweetcat.posts.ids import exact_id
from tweetcat.posts.post import Post

_COLLECTIONS = ("app.bsky.feed.post", "app.bsky.feed.repost")


class Link(Struct, gc=False):
    """A reference to a record. A quote with media wraps it in one more `record`."""

    uri: str | None = None
    record: "Link | None" = None


class Reply(Struct, gc=False):
    parent: Link | None = None


class Record(Struct, rename="camel", gc=False):
    text: str | None = None
    langs: list[Any] | None = None
    created_at: Any = None
    reply: Reply | None = None
    embed: Link | None = None
    subject: Link | None = None


class Commit(Struct, gc=False):
    operation: str | None = None
    collection: str | None = None
    rkey: str | None = None
    record: Raw = Raw(b"{}")  # Any application may add a collection, with fields of its own.


class Event(Commit, kw_only=True):
    """From /subscribe, which nests the commit, or from subscribeEvents, which does not."""

    did: str
    commit: Commit | None = None
    time_us: Any = None
    time: Any = None


class Frame(Struct):
    payload: Event


_record = msgspec.json.Decoder(Record | None).decode


def read(event: Event) -> Post | None:
    commit = event.commit or event
    if commit.collection not in _COLLECTIONS:
        return None
    if not commit.rkey or not (uri := exact_id(f"at://{event.did}/{commit.collection}/{commit.rkey}")):
        raise Mismatch("a Jetstream commit without a usable `rkey`")
    if commit.operation == "delete":
        return Post(uri, None, "bluesky", "delete", created_at=event.time_us or event.time)
    record: Record = _record(commit.record) or Record()
    kind, ref_id = relation(
        _uri(record.subject),
        uri if commit.operation == "update" else None,
        _quoted(record.embed),
        _uri(record.reply.parent) if record.reply else None,
    )
    lang = language(record.langs[0]) if record.langs else None
    return Post(uri, record.text, "bluesky", kind, ref_id, lang, record.created_at)


def _uri(link: Link | None) -> str | None:
    return link.uri or _uri(link.record) if link else None


def _quoted(embed: Link | None) -> str | None:
    """Lists, feeds and starter packs are embedded just as posts are."""
    uri = _uri(embed)
    return uri if uri and "/app.bsky.feed.post/" in uri else None


SHAPES = [Shape(("time_us", "commit", "seq"), Event, read), Shape(("$type",), Frame, lambda frame: read(frame.payload))]
