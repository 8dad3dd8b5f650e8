"""Excel workbooks, as rows of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from tweetcat.errors import TweetcatError
from tweetcat.posts.header import SEARCHED_ROWS, find_header, no_header
from tweetcat.posts.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from tweetcat.posts.reading import Reading
from tweetcat.posts.tables import Rows

_BATCH_ROWS = 2000
_CORNER = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"')


def read_workbook(content: bytes, name: str, reading: Reading) -> Iterator[Rows]:
    sheets = _sheets(content, name, reading.sheet)
    heads = [list(islice(_rows(sheet), SEARCHED_ROWS)) for sheet in sheets]
    headers = (find_header(head, name, reading) for head in heads)
    found = [(sheet, header) for sheet, header in zip(sheets, headers, strict=True) if header]
    if not found:
        raise no_header(heads[0] if heads else [], name, reading)
    if len(found) > 1:
        rivals = ", ".join(repr(sheet.name) for sheet, _ in found)
        raise TweetcatError(f"{name} has posts on several sheets: {rivals}. Choose one with --sheet.")
    [(sheet, header)] = found
    rows, line = islice(_rows(sheet), header.first_row, None), header.first_row + 1
    while batch := list(islice(rows, _BATCH_ROWS)):
        yield Rows(range(line, line + len(batch)), batch, header, reading)
        line += len(batch)


def _sheets(content: bytes, name: str, chosen: str | None) -> list[CalamineSheet]:
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(content)), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if chosen and chosen not in book.sheet_names:
            raise TweetcatError(f"{name} has no sheet {chosen!r}. Give --sheet one of: {', '.join(book.sheet_names)}.")
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in ([chosen] if chosen else visible))
        return [sheet for sheet in sheets if sheet.height]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise TweetcatError(f"{name} is not an xlsx workbook ({error}). Unpack it, or save it as xlsx.") from None


def _check_size(book: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded whole, with room for every cell up to the furthest one used."""
    if sum(part.file_size for part in book.infolist()) > MAX_WORKBOOK_BYTES:
        raise TweetcatError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES // 2**30} GiB. Save it as CSV.")
    for part in book.namelist():
        if part.startswith("xl/worksheets/") and (corner := _CORNER.search(book.open(part).read(4096))):
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
            if columns * int(corner[2]) > MAX_SHEET_CELLS:
                raise TweetcatError(
                    f"{name} has a sheet that reaches {(corner[1] + corner[2]).decode()}, past the limit of "
                    f"{MAX_SHEET_CELLS:,} cells. Delete its unused rows and columns, or save it as CSV."
                )


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([cell if type(cell) is str else _text(cell) for cell in row] for row in sheet.iter_rows())


def _text(cell: object) -> str:
    """A number that is too long to be exact keeps a float's spelling, by which a ruined id is known."""
    return f"{cell:.15g}" if isinstance(cell, int | float) and not isinstance(cell, bool) else str(cell)
