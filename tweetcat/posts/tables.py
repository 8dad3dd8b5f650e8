"""Rows of cells to posts, a column at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter
from typing import Any, get_args

from tweetcat.posts import coset, limits, names
from tweetcat.posts.dates import utc
from tweetcat.posts.decoding import Decoded, Outcome, Unreadable, within_limit
from tweetcat.posts.header import Header
from tweetcat.posts.ids import exact_id
from tweetcat.posts.post import Kind, Post
from tweetcat.posts.reading import Reading
from tweetcat.posts.spreadsheet import unguarded
from tweetcat.text.entities import unescape

BROKEN: list[str] = []
"""Stands for a row that could not be split into cells."""

_KEPT = names.Field("--keep", ())


@dataclass(frozen=True)
class Rows:
    numbers: Sequence[int]
    rows: list[list[str]]
    header: Header
    reading: Reading

    def decode(self) -> Decoded:
        at = self.header.column(names.TEXT, self.reading.text_field)
        assert at is not None
        texts = self.cells(at)
        posts = self._posts(texts)
        whole = set(map(len, self.rows)) == {len(self.header.names)} and all(map(str.strip, texts))
        if whole and self.header.names[at] not in texts and max(map(len, texts)) <= limits.MAX_TEXT_CHARACTERS:
            return Decoded.of(posts)
        return Decoded.of([self._checked(row, post, at) for row, post in enumerate(posts)])

    def cells(self, column: int) -> list[str]:
        """Some programs leave out the empty cells at the end of a row."""
        try:
            return list(map(itemgetter(column), self.rows))
        except IndexError:
            return [row[column] if column < len(row) else "" for row in self.rows]

    def _checked(self, row: int, post: Post, text_column: int) -> Outcome:
        cells, width = self.rows[row], len(self.header.names)
        if cells is BROKEN:
            return Unreadable(row, "unknown_format", f"a quotation mark is out of place, or {limits.TEXT_TOO_LONG}")
        if cells == self.header.names or not "".join(cells).strip():
            return None
        if len(cells) <= text_column or "".join(cells[width:]).strip():
            return Unreadable(row, "unknown_format", f"expected {width} cells, found {len(cells)}; check the quoting")
        return within_limit(post, row)

    def _posts(self, written: list[str]) -> list[Post]:
        header = self.header
        is_record = "ref_id" in header.names and "kind" in header.names  # From `classify --format csv`.
        own = {name: column for column, name in enumerate(header.names) if is_record}
        clean = unguarded if is_record else _readable
        texts = [clean(text) if "&" in text or "'" in text or "\r" in text else text for text in written]
        posts = list(
            map(
                Post,
                self._read(header.column(names.ID, self.reading.id_field), _id),
                texts,
                self._read(own.get("platform"), _word),
                self._read(own["kind"], _kind) if is_record else repeat("post"),
                self._read(own.get("ref_id"), _id),
                self._read(header.column(names.LANG), _word),
                self._read(header.column(names.DATE), utc),
                self._read(header.column(names.QUOTED), lambda cell: clean(cell) or None),
            )
        )
        if header.is_coset:
            for post, text in zip(posts, texts, strict=True):
                post.text, post.quoted_text = coset.split_quote(text)
        if keep := self.reading.keep:
            kept = zip(*(self._read(header.column(_KEPT, name), unguarded) for name in keep), strict=True)
            for post, values in zip(posts, kept, strict=True):
                post.extra = dict(zip(keep, values, strict=True))
        return posts

    def _read(self, column: int | None, read: Callable[[str], Any]) -> Iterable[Any]:
        return repeat(None) if column is None else map(read, self.cells(column))


def _word(cell: str) -> str | None:
    return cell.strip() or None


def _readable(cell: str) -> str:
    return unescape(unguarded(cell)).replace("\r\n", "\n")


def _id(cell: str) -> str | None:
    """People write '123 or ="123" to keep a spreadsheet from rounding an id."""
    return cell if cell.isdigit() and len(cell) < 32 else exact_id(cell.lstrip("'=").strip('"'))


def _kind(cell: str) -> str:
    return cell if cell in get_args(Kind) else "post"
