"""Twitter API v1.1: statuses, search pages, deletions, and the entries of an account's archive."""

from typing import Any

from msgspec import Struct

from tweetcat.posts.formats.shape import Mismatch, Shape, language, relation, retweet_text
from tweetcat.posts.ids import exact_id
from tweetcat.posts.post import Post
from tweetcat.text.entities import unescape


class User(Struct, gc=False):
    screen_name: str | None = None


class Extended(Struct, gc=False):
    full_text: str | None = None


class EditHistory(Struct, gc=False):
    edit_tweet_ids: list[str] | None = None


class Status(Struct, gc=False):
    created_at: Any = None
    id: Any = None
    id_str: Any = None
    text: str | None = None
    full_text: str | None = None
    in_reply_to_status_id: Any = None
    in_reply_to_status_id_str: str | None = None
    user: User | str | int | None = None
    retweeted_status: "Status | None" = None
    quoted_status_id_str: str | None = None
    quoted_status: "Status | None" = None
    extended_tweet: Extended | None = None
    edit_history: EditHistory | None = None
    lang: Any = None
    tweet_id: Any = None

    def key(self) -> str | None:
        return exact_id(self.id_str) or exact_id(self.tweet_id or self.id)

    def whole_text(self) -> str | None:
        text = (self.extended_tweet and self.extended_tweet.full_text) or self.full_text or self.text
        return text and unescape(text)


def read(status: Status) -> Post:
    text, original = status.whole_text(), status.retweeted_status
    if original and (whole := original.whole_text()):
        text = retweet_text(original.user.screen_name if isinstance(original.user, User) else None, whole, text or "")
    if text is None:
        raise Mismatch("a tweet without `text` or `full_text`")
    key, quoted = status.key(), (original and original.quoted_status) or status.quoted_status
    kind, ref_id = relation(
        original.key() if original else None,
        previous_version(key, status.edit_history.edit_tweet_ids) if status.edit_history else None,
        status.quoted_status_id_str or (quoted.key() if quoted else None),
        status.in_reply_to_status_id_str or (status.in_reply_to_status_id and exact_id(status.in_reply_to_status_id)),
    )
    if kind == "post" and text.startswith("RT @"):  # Archives keep no more of a retweet than this.
        kind = "retweet"
    quoted_text = quoted.whole_text() if quoted else None
    return Post(key, text, "twitter", kind, ref_id, language(status.lang), status.created_at, quoted_text)


def previous_version(key: str | None, versions: list[str] | None) -> str | None:
    """Each edit is a new tweet, which lists the ids of all the versions, oldest first."""
    return versions[versions.index(key, 1) - 1] if versions and key and key in versions[1:] else None


class SearchPage(Struct):
    statuses: list[Status]


class Deletion(Struct):
    status: Status | None = None  # Null when a like or a direct message was deleted.
    timestamp_ms: Any = None


class DeleteNotice(Struct):
    delete: Deletion


def read_deletion(notice: DeleteNotice) -> Post | None:
    status = notice.delete.status
    return deletion(status.key(), notice.delete.timestamp_ms) if status else None


def deletion(key: str | None, moment: Any = None) -> Post:
    if not key:
        raise Mismatch("a deletion without an exact id")
    return Post(key, None, "twitter", "delete", created_at=moment)


class ArchiveEntry(Struct):
    tweet: Status


SHAPES = [
    Shape(("id_str", "retweeted_status", "quoted_status", "extended_tweet", "full_text"), Status, read),
    Shape(("statuses",), SearchPage, lambda page: list(map(read, page.statuses))),
    Shape(("delete",), DeleteNotice, read_deletion),
    Shape(("tweet",), ArchiveEntry, lambda entry: read(entry.tweet)),
]
