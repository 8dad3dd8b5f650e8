"""Any file of posts, or standard input, in batches. Memory stays flat, and a live pipe is never waited on."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import NamedTuple, cast

import msgspec

from tweetcat.errors import TweetcatError
from tweetcat.posts import streams
from tweetcat.posts.decoding import Decoded, Decoder, within_limit
from tweetcat.posts.delimited import read_delimited
from tweetcat.posts.documents import read_items
from tweetcat.posts.forms import form_of
from tweetcat.posts.limits import MAX_MESSAGE_BYTES, MAX_TEXT_CHARACTERS, TOO_LARGE
from tweetcat.posts.post import Post
from tweetcat.posts.reading import Form, Problem, Reading
from tweetcat.posts.spreadsheet import BOM
from tweetcat.posts.tables import Rows
from tweetcat.posts.workbooks import read_workbook
from tweetcat.text.entities import unescape

Paths = Sequence[str | PathLike[str]]

_RECOGNISED = Reading()
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # The second is the old xls, which gets a message of its own.


class Batch(NamedTuple):
    posts: list[Post]
    sources: list[str]
    skipped: int
    problems: list[Problem]


class Messages(NamedTuple):
    payloads: list[bytes]
    problems: list[Problem]


@dataclass(frozen=True)
class Payloads:
    numbers: Sequence[int]
    payloads: list[bytes]
    decoder: Decoder

    def decode(self) -> Decoded:
        return self.decoder.decode(self.payloads)


@dataclass(frozen=True)
class Lines:
    numbers: Sequence[int]
    texts: list[str]

    def decode(self) -> Decoded:
        posts = [Post(None, unescape(text) if "&" in text else text) if text else None for text in self.texts]
        if max(map(len, self.texts)) > MAX_TEXT_CHARACTERS:
            return Decoded.of([within_limit(post, row) for row, post in enumerate(posts)])
        return Decoded.of(posts)


Piece = Payloads | Lines | Rows


class Opened(NamedTuple):
    name: str
    form: Form
    blocks: Iterator[bytes]


def read_posts(paths: Paths, reading: Reading = _RECOGNISED) -> Iterator[Batch]:
    """No paths, or the path "-", reads standard input."""
    for file in open_files(paths, reading):
        for piece in pieces(file, reading):
            decoded, numbers, prefix = piece.decode(), piece.numbers, f"{file.name}:"
            lines = numbers if decoded.rows == range(len(numbers)) else [numbers[row] for row in decoded.rows]
            sources = [f"{prefix}{line}" for line in lines]
            yield Batch(decoded.posts, sources, decoded.skipped, problems(file, piece, decoded))


def read_messages(paths: Paths, reading: Reading = _RECOGNISED) -> Iterator[Messages]:
    """What to send to a topic: JSON as it was written, and rows and lines as JSON that the decoder recognises."""
    for file in open_files(paths, reading):
        for piece in pieces(file, reading):
            if isinstance(piece, Payloads) and not (reading.text_field or reading.id_field):
                payloads = list(map(bytes.strip, piece.payloads))
                sized = zip(piece.numbers, map(len, payloads), strict=True)
                yield Messages(
                    [payload for payload in payloads if 0 < len(payload) <= MAX_MESSAGE_BYTES],
                    [Problem(f"{file.name}:{line}", TOO_LARGE) for line, size in sized if size > MAX_MESSAGE_BYTES],
                )
            else:
                decoded = piece.decode()
                yield Messages(list(map(msgspec.json.encode, decoded.posts)), problems(file, piece, decoded))


def problems(file: Opened, piece: Piece, decoded: Decoded) -> list[Problem]:
    return [
        Problem(f"{file.name}:{piece.numbers[row]}", f"{detail}; pass --encoding" if why == "invalid_utf8" else detail)
        for row, why, detail in decoded.unreadable
    ]


def open_files(paths: Paths, reading: Reading) -> Iterator[Opened]:
    """Each file stays open until the next is asked for."""
    for path in map(str, paths or ["-"]):
        name = "stdin" if path == "-" else path.encode(errors="replace").decode()
        with nullcontext(cast(io.BufferedReader, sys.stdin.buffer)) if path == "-" else Path(path).open("rb") as stream:
            yield _opened(streams.read_blocks(stream, name), name, reading)


def _opened(blocks: Iterator[bytes], name: str, reading: Reading) -> Opened:
    head = next(blocks, b"")
    if head.startswith(_WORKBOOKS) or reading.format == "xlsx":
        return Opened(name, "xlsx", chain([head], blocks))
    blocks = streams.as_utf8(chain([head], blocks), name, reading.encoding)
    head = b""
    for block in blocks:
        head = (head + block).removeprefix(BOM)
        if b"\n" in head.lstrip() or len(head) >= streams.BLOCK_BYTES:
            break
    if head[:100].count(0) > 5:
        raise streams.not_utf8(name)
    if b"\r\n" not in head and head.count(b"\r") > head.count(b"\n"):  # As Excel for Mac once ended lines.
        head, blocks = head.replace(b"\r", b"\n"), (block.replace(b"\r", b"\n") for block in blocks)
    return Opened(name, reading.format or form_of(head, name, reading), chain([head], blocks))


def pieces(file: Opened, reading: Reading) -> Iterator[Piece]:
    name, form, blocks = file
    decoder, line = Decoder(reading.text_field, reading.id_field, reading.keep), 1
    if form == "xml":
        raise TweetcatError(f"{name} is XML, which only train and evaluate read. Save its posts as CSV or JSON Lines.")
    if form == "xlsx":
        yield from read_workbook(b"".join(blocks), name, reading)
    elif form in ("csv", "tsv"):
        yield from read_delimited(streams.text_lines(blocks, name), name, reading)
    elif form == "lines":
        for texts in streams.text_lines(blocks, name):
            yield Lines(range(line, line := line + len(texts)), list(map(str.rstrip, texts)))
    else:
        for payloads in read_items(blocks, name) if form == "json" else streams.byte_lines(blocks):
            yield Payloads(range(line, line := line + len(payloads)), payloads, decoder)
