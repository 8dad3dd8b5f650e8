"""CSV and TSV, as rows of cells."""

import csv
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from tweetcat.posts.header import SEARCHED_ROWS, Header, find_header, no_header
from tweetcat.posts.limits import MAX_ROW_CHARACTERS
from tweetcat.posts.reading import Reading
from tweetcat.posts.tables import BROKEN, Rows

_DELIMITERS = "\t,;|"
_reader = partial(csv.reader, strict=True, skipinitialspace=True)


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
            reader = _reader(map(lines.__getitem__, range(start, len(lines))), delimiter=delimiter)
            try:
                for row in reader:
                    rows.append(row)
                    numbers.append(first + done)
                    done = start + reader.line_num
            except csv.Error as error:
                if block and "end of data" in str(error) and sum(map(len, lines[done:])) <= MAX_ROW_CHARACTERS:
                    break  # A quoted cell goes on in the next block.
                # A stray quotation mark has swallowed these lines. The one that ended them may start a sound row.
                swallowed = range(done, max(done + 1, start + reader.line_num - 1))
                rows += (_alone(lines[line], delimiter) for line in swallowed)
                numbers += (first + line for line in swallowed)
                done = swallowed.stop
        yield numbers, rows
        lines, first = lines[done:], first + done


def _alone(line: str, delimiter: str) -> list[str]:
    try:
        return next(_reader([line], delimiter=delimiter))
    except csv.Error:
        # Most TSV is written without quoting, and there a tweet may well start with a quotation mark.
        return line.rstrip("\r\n").split("\t") if delimiter == "\t" else BROKEN
