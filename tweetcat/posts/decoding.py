"""Message bytes to posts, a batch at a time. Every message has an outcome, and none raises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from msgspec import Raw

from tweetcat.posts import limits
from tweetcat.posts.formats import notices, other
from tweetcat.posts.formats.shape import Mismatch, Shortcut
from tweetcat.posts.ids import exact_id
from tweetcat.posts.limits import REASONS, Unreadable
from tweetcat.posts.paths import Node, opened, value_at
from tweetcat.posts.post import Post
from tweetcat.posts.recognising import parse, recognise

__all__ = ["REASONS", "Decoded", "Decoder", "Unreadable"]

Outcome = Post | list[Post] | Unreadable | None
_WRAPPERS = ("data", "statuses", "payload", "tweet")


@dataclass(frozen=True)
class Decoded:
    posts: list[Post]
    rows: Sequence[int]
    """The message that each post came from: a range, when each gave one."""
    skipped: int
    unreadable: list[Unreadable]

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Decoded":
        if set(map(type, outcomes)) <= {Post}:
            return cls(cast("list[Post]", outcomes), range(len(outcomes)), 0, [])
        posts, rows, skipped, unreadable = [], [], 0, []
        for row, outcome in enumerate(outcomes):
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

    def decode(self, payloads: Sequence[bytes | None]) -> Decoded:
        # No text in a message this short can be past its limit, so the shortcut has nothing to check.
        short = max(map(len, filter(None, payloads)), default=0) <= limits.MAX_TEXT_CHARACTERS
        quick = short and not (self._text_field or self._id_field or self._keep)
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
            outcomes.append(self._outcome(payloads[len(outcomes)], len(outcomes)))
        return Decoded.of(outcomes)

    def _outcome(self, payload: bytes | None, row: int) -> Outcome:
        if payload and len(payload) > limits.MAX_MESSAGE_BYTES:
            return Unreadable(row, "too_large", limits.TOO_LARGE)
        try:
            return within_limit(self._read(payload or b""), row)
        except RecursionError:
            return Unreadable(row, "too_deep", limits.TOO_DEEP)
        except UnicodeError:
            return Unreadable(row, "invalid_utf8", "not UTF-8 text")
        except Mismatch as error:
            return Unreadable(row, "unknown_format", str(error))
        except ValueError as error:
            return Unreadable(row, "invalid_json", f"not JSON: {error}")

    def _read(self, payload: bytes, enveloped: bool = False) -> Outcome:
        if payload.strip() in notices.KEEP_ALIVES:
            return None
        payload, message = parse(payload)
        if not isinstance(message, dict):
            raise Mismatch("not a JSON object")
        if self._text_field and isinstance(text := value_at(message, self._text_field), str):
            return self._with_fields(other.read(message, text), message)
        content, shortcut = recognise(payload, message)
        if isinstance(content, Raw):
            if enveloped:
                raise Mismatch("an envelope inside an envelope")
            return self._read(bytes(content), enveloped=True)
        if content:
            self._shortcut = None if enveloped else shortcut
        return self._with_fields(content, message)

    def _with_fields(self, content: Post | list[Post] | None, message: dict[str, Raw]) -> Outcome:
        if self._id_field and isinstance(content, Post) and (key := value_at(message, self._id_field)) is not None:
            content.id = exact_id(key)
        if self._keep:
            posts = _posts(content)
            for post, own in zip(posts, _own_objects(message, len(posts)), strict=True):
                if post.kind != "delete":
                    post.extra = {path: _first(path, message, own) for path in self._keep}
        return content


def _own_objects(message: dict[str, Raw], count: int) -> list[Node]:
    """Each post's own part of a message that wraps it."""
    inner = next((opened(message[key]) for key in _WRAPPERS if key in message), None)
    return list(map(opened, inner)) if isinstance(inner, list) and len(inner) == count else [inner] * count


def _first(path: str, message: Node, own: Node) -> Any:
    value = value_at(message, path)
    return value_at(own, path) if value is None else value
