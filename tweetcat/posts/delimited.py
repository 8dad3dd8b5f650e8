"""CSV and TSV, as rows of cells."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tweetcat.posts.header import SEARCHED_ROWS, Header, find_header, no_header
from tweetcat.posts.reading import Reading
from tweetcat.posts.tables import BROKEN, Rows

_DELIMITERS = "\t,;|"


def read_delimited(blocks: Iterator[list[str]], name: str, reading: Reading) -> Iterator[Rows]:
    head, found = [], None
    for block in blocks:
        head += block
        if (found := find_layout(head, name, reading)) or len(head) > SEARCHED_ROWS:
            break
    if not found:
        if not (start := "".join(head).strip()[:500]):
            return
        raise no_header(_first_rows(head, reading.delimiter or max(_DELIMITERS, key=start.count)), name, reading)
    header, delimiter = found
    above = header.first_row
    for numbers, rows in _split(chain([head], blocks), delimiter):
        yield Rows(numbers[above:], rows[above:], header, reading)
        above = max(0, above - len(rows))


def find_layout(head: list[str], name: str, reading: Reading) -> tuple[Header, str] | None:
    """The delimiter is the one that gives the likeliest header. With one column it is a tab, which keeps commas."""
    headers = (
        (find_header(_first_rows(head, delimiter), name, reading), delimiter)
        for delimiter in reading.delimiter or ("\t" if reading.format == "tsv" else _DELIMITERS)
    )
    found = [(header, delimiter) for header, delimiter in headers if header]
    return max(found, key=lambda layout: layout[0].evidence(), default=None)


def _first_rows(head: list[str], delimiter: str) -> list[list[str]]:
    return [row for _, rows in _split([head[: 10 * SEARCHED_ROWS]], delimiter) for row in rows]


def _split(blocks: Iterable[list[str]], delimiter: str) -> Iterator[tuple[list[int], list[list[str]]]]:
    """The rows that each block completes, and the line on which each starts."""
    lines: list[str] = []
    first = 1
    for block in chain(blocks, [None]):
        lines += block or []
        numbers, rows, done = [], [], 0
        while done < len(lines):
            start = done
            reader = csv.reader(islice(lines, start, None), delimiter=delimiter, strict=True, skipinitialspace=True)
            try:
                for row in reader:
                    rows.append(row)
                    numbers.append(first + done)
                    done = start + reader.line_num
            except csv.Error as error:
                if block is not None and "end of data" in str(error):
                    break  # A quoted cell goes on in the next block.
                # Most TSV is written without quoting, and there a tweet may well start with a quotation mark.
                rows.append(lines[done].rstrip("\r\n").split("\t") if delimiter == "\t" else BROKEN)
                numbers.append(first + done)
                done += 1
        yield numbers, rows
        lines, first = lines[done:], first + done
