"""The COSET corpus's files: id, text and a label code, with no header."""

import re

HEADER = ["id", "text", "label"]
LABELS = {"1": "political", "2": "policy", "9": "campaign", "10": "personal", "11": "other"}

_ID = re.compile(r"[0-9]{10,20}(?:\.0)?|[0-9][.,][0-9]+[eE]\+[0-9]+")
_QUOTE_MARKER = re.compile(r"TWEET CITADO(?: POR EL RETWEETEADO)?:")


def is_row(cells: list[str]) -> bool:
    """The test set has no codes."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) in (2, 3) and bool(_ID.fullmatch(filled[0])) and all(map(label, filled[2:]))


def label(code: str) -> str | None:
    return LABELS.get(code.strip().removesuffix(".0"))


def split_quote(text: str) -> tuple[str, str | None]:
    """The organisers appended a quoted tweet after a marker, which never occurs in a live stream."""
    own, *quotes = map(str.strip, _QUOTE_MARKER.split(text))
    return own, "\n".join(dict.fromkeys(quotes)) or None
