"""A file or a pipe as blocks of UTF-8, each handed on as soon as it has arrived."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator

from tweetcat.errors import TweetcatError
from tweetcat.posts.limits import MAX_MESSAGE_BYTES

BLOCK_BYTES = 2**18


def read_blocks(stream: io.BufferedReader, name: str) -> Iterator[bytes]:
    source = gzip.GzipFile(fileobj=stream) if _start(stream).startswith(b"\x1f\x8b") else stream
    read = source.read if stream.seekable() else source.read1
    try:
        yield from iter(lambda: read(BLOCK_BYTES), b"")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise TweetcatError(f"{name}: the gzip data is cut short or damaged ({error}). Copy it again.") from None


def _start(stream: io.BufferedReader) -> bytes:
    if not stream.seekable():
        return stream.peek(2)
    start = stream.read(2)
    stream.seek(-len(start), io.SEEK_CUR)
    return start


def as_utf8(blocks: Iterable[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """UTF-8 passes unchecked, so that JSON Lines loses only the line that has a bad byte."""
    try:
        if codecs.lookup(encoding).name != "utf-8":
            blocks = (text.encode() for text in codecs.iterdecode(blocks, encoding))
        yield from blocks
    except UnicodeError:
        raise TweetcatError(f"{name} is not {encoding} text. Pass its real encoding with --encoding.") from None


def not_utf8(where: str) -> TweetcatError:
    return TweetcatError(
        f"{where} is not UTF-8 text. Save it as UTF-8, or pass --encoding: "
        "cp1252 for Excel's CSV on Windows, utf-16 for its Unicode text."
    )


def byte_lines(blocks: Iterable[bytes]) -> Iterator[list[bytes]]:
    """The lines that each block completes. One past the size limit gives way to a filler that will be refused."""
    started = bytearray()
    for block in blocks:
        lines = io.BytesIO(block).readlines()
        unfinished = lines.pop() if lines and not block.endswith(b"\n") else b""
        if lines:
            lines[0] = _within_limit(started + lines[0])
            started.clear()
            yield lines
        if len(started) <= MAX_MESSAGE_BYTES:
            started += unfinished
    if started:
        yield [_within_limit(started + b"\n")]


def _within_limit(line: bytearray) -> bytes:
    return bytes(line) if len(line) <= MAX_MESSAGE_BYTES else b"?" * (MAX_MESSAGE_BYTES + 1) + b"\n"


def text_lines(blocks: Iterable[bytes], name: str) -> Iterator[list[str]]:
    """With their line ends. Decoding a block at once is slower: one emoji would make all of it four bytes wide."""
    count = 0
    for block in byte_lines(blocks):
        lines: list[str] = []
        try:
            lines.extend(map(bytes.decode, block))
        except UnicodeDecodeError:
            raise not_utf8(f"{name}:{count + len(lines) + 1}") from None
        count += len(lines)
        yield lines
