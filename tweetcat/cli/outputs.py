"""Labelled records as JSON Lines, CSV or a table for the terminal."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

import click
import msgspec
from rich.cells import cell_len, set_cell_size

from tweetcat.labelling import Labelled
from tweetcat.posts.spreadsheet import BOM, as_text, csv_bytes, csv_of_columns
from tweetcat.records import Record

_FIRST = (
    "id",
    "label",
    "confidence",
    "text",
    "quoted_text",
    "reason",
    "created_at",
    "lang",
    "platform",
    "kind",
    "ref_id",
)
_LAST = ("labelled_at", "model", "source")
# Escape sequences and changes of direction would let a post rewrite the rest of the screen.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


class Columns(NamedTuple):
    labels: tuple[str, ...]
    keep: tuple[str, ...]
    explain: bool


def as_json(batches: Iterable[Labelled], columns: Columns) -> Iterator[bytes]:
    return map(Labelled.lines, batches)


def as_csv(batches: Iterable[Labelled], columns: Columns) -> Iterator[bytes]:
    scores = [f"score_{label}" for label in columns.labels]
    kept = [f"extra.{path}" for path in columns.keep]
    yield BOM + csv_bytes([[*_FIRST, "labels", *scores, *_LAST, *kept, *["explanation"] * columns.explain]])
    first, last, unscored = attrgetter(*_FIRST), attrgetter(*_LAST), dict.fromkeys(columns.labels)
    for batch in batches:
        records = batch.records
        parts = (
            map(first, records),
            [("|".join(record.labels),) for record in records],
            [(record.scores or unscored).values() for record in records],
            map(last, records),
            [_additions(record, columns) for record in records if columns.keep or columns.explain],
        )
        yield csv_of_columns(column for rows in parts for column in zip(*rows, strict=True))


def as_table(batches: Iterable[Labelled], columns: Columns) -> Iterator[bytes]:
    """The widths are fixed beforehand, so that rows can be printed as they come."""
    added = [*columns.keep, *["explanation"] * columns.explain]
    widths = [19, max(10, *map(len, columns.labels)), 10, *(32 if name == "explanation" else 16 for name in added)]
    terminal = sys.stdout.isatty()
    widths.append(max(20, shutil.get_terminal_size().columns - sum(widths) - 2 * len(widths) - 1))

    def line(*cells: object) -> str:
        return "  ".join(map(_fitted, cells, widths, repeat(terminal))).rstrip() + "\n"

    heading = line("id", "label", "confidence", *added, "text")
    yield (click.style(heading, bold=True) if terminal else heading).encode()
    for batch in batches:
        yield "".join(
            line(
                record.id,
                "|".join(record.labels) or f"({record.reason or 'deleted'})",
                record.confidence and f"{record.confidence:.2f}",
                *_additions(record, columns),
                record.text,
            )
            for record in batch.records
        ).encode()


def _fitted(cell: object, width: int, terminal: bool) -> str:
    """On a terminal a cell is cut to its width. In a file it is kept whole, and may end up in a spreadsheet."""
    text = _UNPRINTABLE.sub(" ", "" if cell is None else str(cell)).strip()
    text = text if terminal else as_text(text)
    spare = width - cell_len(text)
    return set_cell_size(text, width - 1) + "…" if terminal and spare < 0 else text + " " * spare


def _additions(record: Record, columns: Columns) -> list[object]:
    """The cells for --keep and --explain."""
    values = map((record.extra or {}).get, columns.keep)
    cells = [msgspec.json.encode(value).decode() if isinstance(value, dict | list) else value for value in values]
    return [*cells, " ".join(record.explanation or ())] if columns.explain else cells


OUTPUTS = {"json": as_json, "csv": as_csv, "table": as_table}
