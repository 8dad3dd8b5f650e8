"""CSV whose cells stay text in a spreadsheet."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_letters, digits
from types import NoneType
from typing import Any, TypeVar

import orjson

BOM = b"\xef\xbb\xbf"
"""Excel needs this at the start of a file to read it as UTF-8."""

# Apostrophes that are there already count too, so that guarding can be undone exactly.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_PLAIN = f"{ascii_letters}{digits}_.:/|-\0".encode()
Cell = TypeVar("Cell")


def as_text(cell: Cell) -> Cell | str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """None is an empty cell."""
    return csv_of_columns(zip(*rows, strict=True))


def csv_of_columns(columns: Iterable[Sequence[Any]]) -> bytes:
    """As `csv.writer` would, but far faster: most columns need no quotes or guards, which is found out once."""
    lines = map(",".join, zip(*map(_cells, columns), strict=True))
    return b"\r\n".join([*map(str.encode, lines), b""])


def _cells(column: Sequence[Any]) -> Sequence[str]:
    kinds = set(map(type, column))
    if kinds <= {float, NoneType}:
        return orjson.dumps(column)[1:-1].decode().replace("null", "").split(",")
    if kinds <= {str, NoneType}:
        cells = [cell or "" for cell in column]
        joined = "\0".join(["", *cells]).encode()
        if not joined.translate(None, _PLAIN) and b"\0-" not in joined:
            return cells
    return ["" if cell is None else _quoted(str(as_text(cell))) for cell in column]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text or "\n" in text or "\r" in text else text
