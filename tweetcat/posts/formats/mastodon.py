"""Mastodon: statuses, and the events of its streaming API."""

import html
import re
from typing import Any

import msgspec
from msgspec import Struct

from tweetcat.posts.formats.shape import Mismatch, Shape, language, relation, retweet_text
from tweetcat.posts.ids import exact_id
from tweetcat.posts.post import Post

PRIVATE = ("private", "direct")
_PUBLIC = (None, "public", "unlisted")
_OTHER_EVENTS = ("notification", "conversation", "announcement", "filters_changed", "encrypted_message")
# Servers sanitise `content` down to a few tags. These patterns stay linear on broken markup, as html.parser does not.
_QUOTE_LINK = re.compile(r'<p class="quote-inline">(?:[^<]++|<(?!/?p\b))*+</p>')
_PARAGRAPH = re.compile(r"</(?:p|blockquote|pre|ul|ol|h[1-6])>")
_LINE = re.compile(r"<br ?/?>|</li>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")


class Account(Struct, gc=False):
    acct: str | None = None
    username: str | None = None


class Status(Struct, gc=False):
    """Also a quote, which Mastodon wraps around `quoted_status` and some other servers give as the status itself."""

    id: Any = None
    created_at: Any = None
    in_reply_to_id: Any = None
    spoiler_text: str | None = None
    visibility: str | None = None
    language: Any = None
    edited_at: Any = None
    content: str | None = None
    reblog: "Status | None" = None
    account: Account | None = None
    quote: "Status | None" = None
    quoted_status: "Status | None" = None
    quoted_status_id: Any = None

    def text(self) -> str:
        """The content warning, then the content."""
        markup = _LINE.sub("\n", _PARAGRAPH.sub("\n\n", _QUOTE_LINK.sub("", self.content or "")))
        return f"{self.spoiler_text or ''}\n\n{html.unescape(_TAG.sub('', markup))}".strip()


def read(status: Status) -> Post | None:
    original = status.reblog or status
    if original.content is None and status.visibility not in PRIVATE:
        raise Mismatch("a status without `content`")
    if status.visibility not in _PUBLIC or original.visibility not in _PUBLIC:
        return None
    key, text = exact_id(status.id), original.text()
    if status.reblog and original.account:
        text = retweet_text(original.account.username or original.account.acct, text)
    quoted = original.quote and (original.quote.quoted_status or original.quote)
    kind, ref_id = relation(
        exact_id(original.id) if status.reblog else None,
        key if status.edited_at else None,
        exact_id(quoted.id or quoted.quoted_status_id) if quoted else None,
        exact_id(status.in_reply_to_id),
    )
    quoted_text = quoted.text() if quoted and quoted.visibility in _PUBLIC else None
    lang = language(original.language)
    return Post(key, text, "mastodon", kind, ref_id, lang, status.created_at, quoted_text or None)


class Event(Struct):
    event: str
    payload: Status | str | int | None


def read_event(message: Event) -> Post | None:
    """The WebSocket sends each payload as a string, and collectors often decode it."""
    payload = message.payload
    if message.event == "delete" and (key := exact_id(payload)):
        return Post(key, None, "mastodon", "delete")
    if message.event.startswith(_OTHER_EVENTS):
        return None
    status = msgspec.json.decode(payload, type=Status) if isinstance(payload, str) else payload
    if message.event not in ("update", "status.update") or not isinstance(status, Status):
        raise Mismatch("an event without a status")
    return read(status)


SHAPES = [Shape(("visibility", "spoiler_text", "reblog"), Status, read), Shape(("event",), Event, read_event)]
