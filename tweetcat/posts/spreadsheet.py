"""CSV whose cells stay text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from typing import TypeVar

BOM = b"\xef\xbb\xbf"
"""Excel needs this at the start of a file to read it as UTF-8."""

# Apostrophes that are there already count too, so that guarding can be undone exactly.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
Cell = TypeVar("Cell")


def as_text(cell: Cell) -> Cell | str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """None is an empty cell."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [as_text(cell) if isinstance(cell, str) and not cell[:1].isalnum() else cell for cell in row] for row in rows
    )
    return sheet.getvalue().encode()
