"""What streams send besides posts."""

from collections.abc import Set

KEEP_ALIVES = (b"", b"null", b":thump", b":)")  # The last two are Mastodon's.

_SUBJECTS = {
    # Twitter v1.1's streams
    *("limit", "disconnect", "warning", "scrub_geo", "status_withheld", "user_withheld"),
    *("friends", "friends_str", "direct_message", "control"),
    # Its compliance firehose
    *("tweet_edit", "drop", "undrop", "user_delete", "user_undelete"),
    *("user_protect", "user_unprotect", "user_suspend", "user_unsuspend"),
    # Any API's failures, and X's page without results
    *("error", "errors", "meta"),
}
_BESIDE = {"timestamp_ms", "sent", "title", "detail", "type", "status", "message", "includes", "$type", "__twarc"}
_EVENTS = [
    {"event", "source", "target"},  # Twitter: a like or a follow
    {"title", "detail", "type"},  # X: a refused request
    {"event", "stream"},  # Mastodon: an event without a payload
    {"$type", "payload"},  # Jetstream: a frame about the connection
    {"type", "account", "created_at"},  # Mastodon: a notification
]


def is_notice(keys: Set[str]) -> bool:
    """A post of an unknown shape may well have a `meta` or an `errors` too, and must not be passed over for that."""
    return bool(keys & _SUBJECTS and keys <= _SUBJECTS | _BESIDE) or any(event <= keys for event in _EVENTS)
