"""Finding a table's header, and what its columns hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from tweetcat.errors import TweetcatError
from tweetcat.posts import coset, names
from tweetcat.posts.names import Field
from tweetcat.posts.reading import Reading

SEARCHED_ROWS = 30


@dataclass(frozen=True)
class Header:
    file: str
    names: list[str]
    first_row: int
    """Where the posts start, after any title and the header itself."""
    is_coset: bool = False

    def column(self, field: Field, chosen: str | None = None) -> int | None:
        """The column that the user chose, by name or number, or else the one with a usual name."""
        found = field.among(self.names, chosen)
        if not found and chosen:
            if chosen.isdecimal() and 0 < int(chosen) <= len(self.names):
                return int(chosen) - 1
            raise TweetcatError(f"{self.file} has no column {chosen!r}. Give {field.option} one of: {self}.")
        if len(found) > 1 and field.option:
            rivals = " and ".join(f"{self.names[column]!r} (column {column + 1})" for column in found)
            raise TweetcatError(f"{self.file} has both {rivals}. Choose one with {field.option}.")
        return found[0] if found else None

    def __str__(self) -> str:
        return listed(self.names)

    def evidence(self) -> tuple[int, int, int]:
        """Higher for the likelier of two candidates."""
        return known_names(self.names), -self.first_row, len(self.names)


def known_names(cells: list[str]) -> int:
    return sum(bool(field.among(cells)) for field in (names.TEXT, names.ID, names.LABEL, names.DATE))


def find_header(rows: Sequence[list[str]], file: str, reading: Reading) -> Header | None:
    rows, chosen = rows[:SEARCHED_ROWS], reading.text_field
    numbered = bool(chosen and chosen.isdecimal())
    headers = [
        Header(file, row, at + 1)
        for at, row in enumerate(rows)
        if (known_names(row) and len(row) >= int(chosen or 0) if numbered else names.TEXT.among(row, chosen))
    ]
    if headers:
        return max(headers, key=Header.evidence)
    if not chosen:
        return _coset(rows, file)
    widths = [len(row) for row in rows if any(row)]
    # Without a header, only rows of one width show that the file has been split at the right character.
    if numbered and widths and (width := mode(widths)) >= int(chosen) and widths.count(width) >= 0.8 * len(widths):
        return Header(file, [str(column + 1) for column in range(width)], 0)
    return None


def _coset(rows: Sequence[list[str]], file: str) -> Header | None:
    table = [(at, row) for at, row in enumerate(rows) if sum(map(bool, row)) > 1]
    typical = [row for _, row in table if coset.is_row(row)]
    if 2 * len(typical) <= len(table):
        return None
    margin = next(column for column, cell in enumerate(typical[0]) if cell.strip())
    start, first = table[0]
    if first is not typical[0] and not coset.label("".join(first[margin + 2 :])):
        return None  # A header, though of names that we do not know.
    return Header(file, [""] * margin + coset.HEADER, start, is_coset=True)


def no_header(rows: Sequence[list[str]], file: str, reading: Reading) -> TweetcatError:
    wanted = f"column {reading.text_field!r}" if reading.text_field else "column with a name such as text or tweet"
    widest = max(rows[:SEARCHED_ROWS], key=lambda row: sum(map(bool, row)), default=[])
    return TweetcatError(
        f"{file} has no {wanted}; it starts with {listed(widest)}. "
        "Pass --text-field with the column's name, or its number if there is no header."
    )


def listed(cells: list[str]) -> str:
    return ", ".join(repr(cell[:30]) for cell in cells[:20] if cell) or "nothing"
