"""Messages of no listed shape: notices, posts under other names, and posts at the user's own paths."""

from typing import Any

from msgspec import Raw

from tweetcat.posts import names
from tweetcat.posts.formats import flat
from tweetcat.posts.formats.mastodon import is_private
from tweetcat.posts.formats.shape import Mismatch
from tweetcat.posts.paths import value_at
from tweetcat.posts.post import Post

_NOTICES = [
    # Twitter v1.1
    *({key} for key in ("limit", "disconnect", "warning", "scrub_geo", "status_withheld", "user_withheld")),
    *({key} for key in ("friends", "friends_str", "direct_message", "control", "info", "error", "errors")),
    {"event", "source", "target"},
    # X v2: a page without results, and a refused request.
    {"meta"},
    {"title", "detail"},
    {"title", "type"},
    # Mastodon: an event without a payload, and a notification.
    {"event", "stream"},
    {"type", "account"},
]


def is_notice(message: dict[str, Raw]) -> bool:
    return any(keys <= message.keys() for keys in _NOTICES) and "data" not in message


def named(message: dict[str, Raw], field: names.Field) -> Any:
    """The value under whichever of a field's usual names the message has."""
    keys = list(message)
    found = field.among(keys)
    if len(found) > 1 and field.option:
        raise Mismatch(f"several keys could be meant, so pass {field.option}")
    return value_at(message, keys[found[0]]) if found else None


def read(message: dict[str, Raw], text: str) -> Post | None:
    if is_private(value_at(message, "visibility")):
        return None
    key, lang, date, quoted = (named(message, field) for field in (names.ID, names.LANG, names.DATE, names.QUOTED))
    return flat.read(flat.Flat(key, text, lang, date, quoted if isinstance(quoted, str) else None))
