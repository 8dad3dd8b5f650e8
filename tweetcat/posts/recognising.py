"""Which shape a message has, and a quick reader for more of the same."""

import json
import re
from functools import cache

import msgspec
from msgspec import Raw

from tweetcat.posts import names
from tweetcat.posts.formats import SHAPES, flat, notices, other
from tweetcat.posts.formats.shape import Found, Mismatch, Never, Shortcut
from tweetcat.posts.paths import opened

_KEYS = [(key, shape) for shape in SHAPES for key in shape.keys]
_CLAIMED = {key for key, shape in _KEYS if shape.fields is not flat.Flat} - {"tweet"}
_NULL = Raw(b"null")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(payload: bytes) -> tuple[bytes, dict[str, Raw] | None]:
    """The payload as strict JSON, and its top level: None for a keep-alive."""
    if payload.strip() in notices.KEEP_ALIVES:
        return payload, None
    try:
        message = opened(payload)
    except msgspec.DecodeError:
        message = opened(payload := _mended(payload))
    if not isinstance(message, dict):
        raise Mismatch("not a JSON object")
    return payload, message


def _mended(payload: bytes) -> bytes:
    """Without what collectors write and JSON forbids: half an emoji, NaN, a byte order mark, a raw tab."""
    value = json.loads(payload.decode("utf-8-sig", "surrogatepass"), parse_constant=lambda _: None, strict=False)
    return _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)).encode()


def recognise(payload: bytes, message: dict[str, Raw]) -> tuple[Found, Shortcut | None]:
    """What the message holds, looking inside an envelope if it is one."""
    content, outer = _match(payload, message)
    if not isinstance(content, Raw):
        return content, outer
    payload, enclosed = parse(bytes(content))
    content, inner = (None, None) if enclosed is None else _match(payload, enclosed)
    if isinstance(content, Raw):
        raise Mismatch("an envelope inside an envelope")
    if not (outer and inner):
        return content, None
    return content, Shortcut(lambda payload: inner.decode(outer.read(outer.decode(payload))), inner.read)


def _match(payload: bytes, message: dict[str, Raw]) -> tuple[Found | Raw, Shortcut | None]:
    complaints = []
    for position, (key, shape) in enumerate(_KEYS):
        if key in message:
            try:
                return shape.read(msgspec.json.decode(payload, type=shape.fields)), _shortcut(position)
            except (msgspec.ValidationError, Mismatch) as error:
                complaints.append(str(error)[:200])
    if notices.is_notice({key for key, value in message.items() if value != _NULL}):
        return None, None
    if names.TEXT.among(tuple(message)) and isinstance(text := other.named(message, names.TEXT), str | None):
        # With a shape's key, the next message may be of that shape though this one was not.
        return other.read(message, text or ""), other.shortcut(tuple(message)) if _CLAIMED.isdisjoint(message) else None
    cause = complaints[0] if complaints else "no known format and no text"
    raise Mismatch(f"{cause}; if the text is elsewhere, pass --text-field")


@cache
def _shortcut(position: int) -> Shortcut | None:
    """The shape's own fields, with its key made compulsory and the keys that outrank it refused."""
    key, shape = _KEYS[position]
    outranking = {name for name, rival in _KEYS[:position] if rival is not shape}
    if key in outranking:
        return None
    own = {field.encode_name: field for field in msgspec.structs.fields(shape.fields)}
    attribute = {name: own[name].name if name in own else f"key_{at}" for at, (name, _) in enumerate(_KEYS)}
    compulsory = (attribute[key], own[key].type if key in own else Raw)
    refused = [(attribute[name], Never, None) for name in sorted(outranking)]
    rename = {attribute[name]: name for name in (key, *outranking)}
    strict = msgspec.defstruct("Strict", [compulsory, *refused], bases=(shape.fields,), kw_only=True, rename=rename)
    return Shortcut(msgspec.json.Decoder(strict).decode, shape.read)
