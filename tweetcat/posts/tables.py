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
        text = self.header.column(names.TEXT, self.reading.text_field)
        assert text is not None
        width, rows = len(self.header.names), self.rows
        if set(map(len, rows)) == {width}:
            texts = list(map(itemgetter(text), rows))
            odd = not all(map(str.strip, texts)) or self.header.names[text] in texts
            if not odd and max(map(len, texts)) <= limits.MAX_TEXT_CHARACTERS:
                return Decoded.of(self._posts(rows, text))
        posts = self._posts([row + [""] * (width - len(row)) for row in rows], text)
        return Decoded.of([self._checked(at, post, text) for at, post in enumerate(posts)])

    def _checked(self, at: int, post: Post, text: int) -> Outcome:
        row, width = self.rows[at], len(self.header.names)
        if row is BROKEN:
            return Unreadable(
                at, "unknown_format", f"a quotation mark is not closed or doubled, or {limits.TEXT_TOO_LONG}"
            )
        if row == self.header.names or not "".join(row).strip():
            return None
        if len(row) <= text or "".join(row[width:]).strip():
            return Unreadable(at, "unknown_format", f"{len(row)} cells under {width} columns; quote the text")
        return within_limit(post, at)

    def _posts(self, rows: list[list[str]], text: int) -> list[Post]:
        header = self.header

        def cells(column: int | None, read: Callable[[str], Any] = lambda cell: cell.strip() or None) -> Iterable[Any]:
            return repeat(None) if column is None else map(read, map(itemgetter(column), rows))

        def own(name: str) -> int | None:
            return header.names.index(name) if is_record and name in header.names else None

        is_record = "ref_id" in header.names and "kind" in header.names
        clean = unguarded if is_record else _readable
        texts = [
            clean(cell) if "&" in cell or "'" in cell or "\r" in cell else cell for cell in map(itemgetter(text), rows)
        ]
        posts = list(
            map(
                Post,
                cells(header.column(names.ID, self.reading.id_field), _id),
                texts,
                cells(own("platform")),
                cells(own("kind"), _kind) if is_record else repeat("post"),
                cells(own("ref_id"), _id),
                cells(header.column(names.LANG)),
                cells(header.column(names.DATE), utc),
                cells(header.column(names.QUOTED), lambda cell: clean(cell) or None),
            )
        )
        if header.is_coset:
            for post, whole in zip(posts, texts, strict=True):
                post.text, post.quoted_text = coset.split_quote(whole)
        if keep := self.reading.keep:
            kept = zip(*(cells(header.column(_KEPT, name), unguarded) for name in keep), strict=True)
            for post, values in zip(posts, kept, strict=True):
                post.extra = dict(zip(keep, values, strict=True))
        return posts


def _readable(cell: str) -> str:
    return unescape(unguarded(cell)).replace("\r\n", "\n")


def _id(cell: str) -> str | None:
    """People write '123 or ="123" to keep a spreadsheet from rounding an id."""
    return cell if cell.isdigit() and len(cell) < 32 else exact_id(cell.lstrip("'=").strip('"'))


def _kind(cell: str) -> str:
    return cell if cell in get_args(Kind) else "post"
