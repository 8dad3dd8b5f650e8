"""Which shape a message has, and a quick reader for more of the same."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Raw

from tweetcat.posts import names
from tweetcat.posts.formats import SHAPES, other
from tweetcat.posts.formats.shape import Content, Mismatch
from tweetcat.posts.paths import Node, opened

_KEYS = [(key, shape) for shape in SHAPES for key in shape.keys]
_SURROGATE = re.compile("[\ud800-\udfff]")
_Never = Annotated[int, Meta(gt=0, lt=0)]


class Shortcut(NamedTuple):
    """Reads a message in one pass, and raises for any that `recognise` might read otherwise."""

    decode: Callable[[Any], Any]
    read: Callable[[Any], Content]


def parse(payload: bytes) -> tuple[bytes, Node]:
    """The payload as strict JSON, and its top level."""
    try:
        return payload, opened(payload)
    except msgspec.DecodeError:
        payload = _mended(payload)
        return payload, opened(payload)


def _mended(payload: bytes) -> bytes:
    """Without what collectors write and JSON forbids: half an emoji, NaN, a byte order mark, a raw tab."""
    value = json.loads(payload.decode("utf-8-sig", "surrogatepass"), parse_constant=lambda _: None, strict=False)
    return _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)).encode()


def recognise(payload: bytes, message: dict[str, Raw]) -> tuple[Content, Shortcut | None]:
    complaints = []
    for position, (key, shape) in enumerate(_KEYS):
        if key in message:
            try:
                return shape.read(msgspec.json.decode(payload, type=shape.fields)), _shortcut(position)
            except (msgspec.ValidationError, Mismatch) as error:
                complaints.append(str(error))
    if isinstance(text := other.named(message, names.TEXT), str):
        return other.read(message, text), None
    if other.is_notice(message):
        return None, None
    cause = complaints[0] if complaints else "no known format and no text"
    raise Mismatch(f"{cause}; if the text is elsewhere, pass --text-field")


@cache
def _shortcut(position: int) -> Shortcut | None:
    """The shape's own fields, with its key made compulsory and the keys that outrank it refused."""
    key, shape = _KEYS[position]
    outranking = {name for name, rival in _KEYS[:position] if rival is not shape}
    if key in outranking:
        return None
    own = {field.encode_name: (field.name, field.type) for field in msgspec.structs.fields(shape.fields)}
    rename = {name: written for written, (name, _) in own.items()}
    fields = [own.get(key, (key, Raw)), *((name, _Never, None) for name in sorted(outranking))]
    strict = msgspec.defstruct("Strict", fields, bases=(shape.fields,), kw_only=True, rename=rename)
    return Shortcut(msgspec.json.Decoder(strict).decode, shape.read)
