"""Values at dotted paths, decoding only the objects on the way."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw

from tweetcat.posts.limits import MAX_KEPT_DEPTH

Node = dict[str, Raw] | list[Raw] | str | int | float | bool | None

_WRAPPERS = ("data", "statuses", "payload", "tweet")

opened = msgspec.json.Decoder[Node](Node).decode


def value_at(node: Node, path: str) -> Any:
    """None where the path leads nowhere. A number picks from a list, and a key may itself hold dots."""
    children = {str(index): item for index, item in enumerate(node)} if isinstance(node, list) else node
    if not isinstance(children, dict):
        return None
    if path in children:
        value = msgspec.json.decode(children[path])
        return _shallow(value) if type(value) in (dict, list) else value
    step, _, rest = path.partition(".")
    return value_at(opened(children[step]), rest) if step in children else None


def kept(message: Node, paths: Sequence[str], count: int) -> list[dict[str, Any]]:
    """For each of a message's posts: the values in the message, or else in the post's own part of it."""
    shared = {path: value_at(message, path) for path in paths}
    if None not in shared.values():
        return [shared] * count
    return [
        {path: value_at(own, path) if value is None else value for path, value in shared.items()}
        for own in _own_parts(message, count)
    ]


def _own_parts(message: Node, count: int) -> list[Node]:
    inner = next((opened(message[key]) for key in _WRAPPERS if isinstance(message, dict) and key in message), None)
    if isinstance(inner, str) and inner.startswith('{"'):
        with suppress(msgspec.DecodeError):
            inner = opened(inner)
    return list(map(opened, inner)) if isinstance(inner, list) and len(inner) == count else [inner] * count


def _shallow(value: Any) -> Any:
    """Refuse what could be decoded here yet be too deep to encode inside a record."""
    level = [value]
    for _ in range(MAX_KEPT_DEPTH + 1):
        nested = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        if not nested:
            return value
        level = [child for children in nested for child in children]
    raise RecursionError
