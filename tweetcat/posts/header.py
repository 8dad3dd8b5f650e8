"""Finding a table's header, and what its columns hold."""

from collections.abc import Sequence
from dataclasses import dataclass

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
        known = sum(bool(field.among(self.names)) for field in (names.TEXT, names.ID, names.LABEL, names.DATE))
        return known, -self.first_row, len(self.names)


def find_header(rows: Sequence[list[str]], file: str, reading: Reading) -> Header | None:
    rows, chosen = rows[:SEARCHED_ROWS], reading.text_field
    headers = [Header(file, row, at + 1) for at, row in enumerate(rows) if names.TEXT.among(row, chosen)]
    for at, row in enumerate(rows):
        if chosen and chosen.isdecimal() and len(row) >= int(chosen) and not headers:
            named = bool(names.TEXT.among(row) or names.LABEL.among(row) or names.ID.among(row))
            return Header(file, row if named else [str(number + 1) for number in range(len(row))], at + named)
        if coset.is_row(row) and not headers and not chosen:
            if at and sum(map(bool, rows[at - 1])) > 1:
                break  # A header, though of names that we do not know.
            blank = next(column for column, cell in enumerate(row) if cell.strip())
            return Header(file, [""] * blank + coset.HEADER, at, is_coset=True)
    return max(headers, key=Header.evidence, default=None)


def no_header(rows: Sequence[list[str]], file: str, reading: Reading) -> TweetcatError:
    wanted = f"column {reading.text_field!r}" if reading.text_field else "column with a name such as text or tweet"
    widest = max(rows[:SEARCHED_ROWS], key=lambda row: sum(map(bool, row)), default=[])
    return TweetcatError(
        f"{file} has no {wanted}; it starts with {listed(widest)}. "
        "Pass --text-field with the column's name, or its number if there is no header."
    )


def listed(cells: list[str]) -> str:
    return ", ".join(repr(cell[:30]) for cell in cells[:20] if cell) or "nothing"
