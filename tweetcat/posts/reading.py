"""How to read a file, where its contents do not say."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Form = Literal["jsonl", "json", "csv", "tsv", "xlsx", "lines", "xml"]


@dataclass(frozen=True)
class Reading:
    """The command-line options of the same names."""

    format: Form | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    sheet: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    keep: tuple[str, ...] = ()
    label_fields: tuple[str, ...] = ()
    label_separator: str | None = None


class Problem(NamedTuple):
    """A row that was left out. One that was only left blank is not `unreadable`."""

    source: str
    detail: str
    unreadable: bool = True

    def __str__(self) -> str:
        return f"{self.source}: {self.detail}"
