"""Telling the form of a file from its name and its first bytes."""

import io
import re
from pathlib import PurePath

from tweetcat.posts.delimited import find_layout
from tweetcat.posts.header import known_names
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
    return "csv" if _has_header(head.decode(errors="replace"), name, reading) else "lines"


def _has_header(head: str, name: str, reading: Reading) -> bool:
    """A tweet may have the word "texto" between commas, so one known name is not always enough."""
    first, _, rest = head.partition("\n")
    cells = re.split(r"[\t,;|]", first[:1000])
    if " " not in first and (rest or len(cells) > 1) and known_names(cells):
        return True
    layout = find_layout(io.StringIO(head).readlines(), name, reading)
    return bool(layout and known_names(layout[0].names) > 1)
