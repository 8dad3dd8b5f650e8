"""JSON that is not a message a line: an array, an archive's tweets.js, or objects printed one after another."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from tweetcat.errors import TweetcatError
from tweetcat.posts import limits
from tweetcat.posts.streams import BLOCK_BYTES, not_utf8

_OPENING = re.compile(r"\s*(?:window\.YTD[\w.]*\s*=\s*)?(\[?)")
_BETWEEN = re.compile(r"[\s,]*(\][\s;]*\[?[\s,]*)?")
_value = json.JSONDecoder(strict=False, parse_int=str).raw_decode


def read_items(blocks: Iterable[bytes], name: str) -> Iterator[list[bytes]]:
    """The items as they were written, in batches, holding only a block of the file at a time."""
    texts = _texts(blocks, name)
    text = next(texts, "")
    opening = _OPENING.match(text)
    assert opening
    text, unclosed, count, retry_at = text[opening.end() :], bool(opening[1]), 0, 0
    for more in chain([""], texts, [None]):
        text += more or ""
        if more is not None and len(text) < retry_at:
            continue
        items, at, failure = [], 0, None
        try:
            while True:
                between = _BETWEEN.match(text, at)
                assert between
                if between.end() == len(text):
                    unclosed = unclosed and not (more is None and between[1])
                    break
                at = _value(text, between.end())[1]
                items.append(text[between.end() : at])
        except json.JSONDecodeError as error:
            failure = "not JSON: " + error.msg.removesuffix(" at").removesuffix(" starting")
        except RecursionError:
            failure = limits.TOO_DEEP
        yield [(item if item[0] != '"' else f'{{"text":{item}}}').encode() for item in items]
        text, count = text[at:], count + len(items)
        # An item that is still arriving fails just as a broken one does, until the file ends or the limit is passed.
        if failure and (more is None or len(text) > limits.MAX_MESSAGE_BYTES):
            cause = failure if more is None else f"{failure}, or {limits.TOO_LARGE}"
            raise TweetcatError(f"{name}, item {count + 1}: {cause}. Nothing after it can be read.")
        retry_at = min(2 * len(text), limits.MAX_MESSAGE_BYTES) if len(text) > BLOCK_BYTES else 0
    if unclosed:
        raise TweetcatError(f"{name} is cut short: its array has no closing bracket after item {count}.")


def _texts(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    try:
        yield from codecs.iterdecode(blocks, "utf-8")
    except UnicodeDecodeError:
        raise not_utf8(name) from None
