"""Telling the form of a file from its name and its first bytes."""

import re
from pathlib import PurePath

from tweetcat.posts.delimited import find_layout
from tweetcat.posts.reading import Form, Reading

_DOCUMENT = re.compile(rb'\s*(?:window\.YTD|\[\s*(?:\{|"[^\n]*"\s*[,\]]|"[^\n]*"\s*$|\]?\s*\Z)|\{\s*\n)', re.MULTILINE)
_OBJECT = re.compile(rb'\s*\{\s*["}]')
_XML = re.compile(rb"\s*<(?:\?xml|!DOCTYPE|tweets\b)")


def form_of(head: bytes, name: str, reading: Reading) -> Form:
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    if suffix in (".csv", ".tsv"):
        return "csv"
    if _DOCUMENT.match(head):
        return "json"
    if _XML.match(head):
        return "xml"
    # A capture may start in the middle of a message.
    if suffix in (".jsonl", ".ndjson", ".json") or any(map(_OBJECT.match, head.lstrip().split(b"\n", 5)[:5])):
        return "jsonl"
    if reading.delimiter or reading.text_field:
        return "csv"
    # A tweet may have the word "texto" between commas, so a header further down must have another known name.
    layout = find_layout(head.decode(errors="replace"), name, reading)
    return "csv" if layout and (layout[0].evidence()[0] > 1 or layout[0].first_row == 1) else "lines"
