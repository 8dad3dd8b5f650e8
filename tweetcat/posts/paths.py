"""Values at dotted paths, decoding only the objects on the way."""

from typing import Any

import msgspec
from msgspec import Raw

from tweetcat.posts.limits import MAX_KEPT_DEPTH

Node = dict[str, Raw] | list[Raw] | str | int | float | bool | None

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


def _shallow(value: Any) -> Any:
    """Refuse what could be decoded here yet be too deep to encode inside a record."""
    level = [value]
    for _ in range(MAX_KEPT_DEPTH + 1):
        nested = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        if not nested:
            return value
        level = [child for children in nested for child in children]
    raise RecursionError
