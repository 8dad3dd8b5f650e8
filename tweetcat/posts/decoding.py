"""Message bytes to posts, a batch at a time. Every message has an outcome, and none raises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from msgspec import UNSET

from tweetcat.posts import limits
from tweetcat.posts.dates import all_in_utc, utc
from tweetcat.posts.formats import other
from tweetcat.posts.formats.shape import Found, Mismatch, Shortcut
from tweetcat.posts.ids import exact_id
from tweetcat.posts.limits import REASONS, Unreadable
from tweetcat.posts.paths import Node, kept, opened, value_at
from tweetcat.posts.post import Post
from tweetcat.posts.recognising import parse, recognise

__all__ = ["REASONS", "Decoded", "Decoder", "Unreadable"]

Outcome = Found | Unreadable


@dataclass(frozen=True)
class Decoded:
    posts: list[Post]
    rows: Sequence[int]
    """The message that each post came from: a range, when each gave one."""
    skipped: int
    unreadable: list[Unreadable]

    @classmethod
    def of(cls, outcomes: Sequence[Outcome], first: int = 0) -> "Decoded":
        if set(map(type, outcomes)) <= {Post}:
            return cls(cast("list[Post]", outcomes), range(first, first + len(outcomes)), 0, [])
        posts, rows, skipped, unreadable = [], [], 0, []
        for row, outcome in enumerate(outcomes, first):
            if isinstance(outcome, Post):
                posts.append(outcome)
                rows.append(row)
            elif isinstance(outcome, Unreadable):
                unreadable.append(outcome)
            elif outcome:
                posts += outcome
                rows += [row] * len(outcome)
            else:
                skipped += 1
        return cls(posts, rows, skipped, unreadable)


def within_limit(outcome: Outcome, row: int) -> Outcome:
    for post in _posts(outcome):
        if max(len(post.text or ""), len(post.quoted_text or "")) > limits.MAX_TEXT_CHARACTERS:
            return Unreadable(row, "text_too_long", limits.TEXT_TOO_LONG)
    return outcome


def _posts(outcome: Outcome) -> list[Post]:
    return [outcome] if isinstance(outcome, Post) else outcome if isinstance(outcome, list) else []


class Decoder:
    """Recognises the format of each message. The three options are dotted paths."""

    def __init__(self, text_field: str | None = None, id_field: str | None = None, keep: Sequence[str] = ()) -> None:
        self._text_field, self._id_field, self._keep = text_field, id_field, tuple(keep)
        self._shortcut: Shortcut | None = None

    def decode(self, payloads: Sequence[bytes | None], first: int = 0) -> Decoded:
        """`first` is the row of the first of them."""
        # No text in a message this short can be past its limit, so the shortcut has nothing to check.
        quick = max(map(len, filter(None, payloads)), default=0) <= limits.MAX_TEXT_CHARACTERS
        outcomes: list[Any] = []
        waiting = iter(payloads)
        while len(outcomes) < len(payloads):
            if quick and self._shortcut:
                try:
                    # A topic mostly repeats one shape. `extend` keeps what came before a message of another.
                    outcomes.extend(map(self._shortcut.read, map(self._shortcut.decode, waiting)))
                    break
                except (ValueError, TypeError, RecursionError):
                    pass
            else:
                next(waiting)
            outcomes.append(self._outcome(payloads[len(outcomes)], first + len(outcomes)))
        decoded = Decoded.of(outcomes, first)
        if not all_in_utc([post.created_at for post in decoded.posts]):
            for post in decoded.posts:
                post.created_at = utc(post.created_at)
        return decoded

    def _outcome(self, payload: bytes | None, row: int) -> Outcome:
        if payload and len(payload) > limits.MAX_MESSAGE_BYTES:
            return Unreadable(row, "too_large", limits.TOO_LARGE)
        try:
            return within_limit(self._read(payload or b""), row)
        except RecursionError:
            return Unreadable(row, "too_deep", limits.TOO_DEEP)
        except limits.TooLarge as error:
            return Unreadable(row, "too_large", str(error))
        except Mismatch as error:
            return Unreadable(row, "unknown_format", str(error))
        except ValueError as error:
            if isinstance(error, UnicodeError) or "UTF-8" in str(error):
                return Unreadable(row, "invalid_utf8", "not UTF-8 text")
            return Unreadable(row, "invalid_json", f"not JSON: {error}")

    def _read(self, payload: bytes) -> Found:
        payload, message = parse(payload)
        if message is None:
            return None
        if self._text_field and isinstance(text := value_at(message, self._text_field), str):
            return self._with_fields(other.read(message, text), message)
        found, shortcut = recognise(payload, message)
        if found and not self._text_field:
            self._shortcut = self._keeping(shortcut) if shortcut and (self._id_field or self._keep) else shortcut
        return self._with_fields(found, message)

    def _keeping(self, shortcut: Shortcut) -> Shortcut:
        decode, read = shortcut
        return Shortcut(bytes, lambda payload: self._with_fields(read(decode(payload)), opened(payload)))

    def _with_fields(self, found: Found, message: Node) -> Found:
        if self._id_field and isinstance(found, Post) and (key := value_at(message, self._id_field)) is not None:
            found.id = exact_id(key)
        if self._keep:
            posts = _posts(found)
            for post, extra in zip(posts, kept(message, self._keep, len(posts)), strict=True):
                post.extra = UNSET if post.kind == "delete" else extra
        return found
