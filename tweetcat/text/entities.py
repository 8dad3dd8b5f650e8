"""HTML entities, as Twitter leaves them in a tweet's text."""

import html
import re
from html.entities import html5

# `html.unescape` alone also takes entities without a semicolon, and would turn a link's `&para=2` into `¶=2`.
_ENTITY = re.compile(r"&(?:#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|([A-Za-z][A-Za-z0-9]{1,31};))")


def unescape(text: str) -> str:
    """Decode the entities that end in a semicolon."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html5.get(name, entity[0]) if name else html.unescape(entity[0])
