"""Messages of no listed shape: posts whose keys have other names, or whose text is at the user's own path."""

import re
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Raw

from tweetcat.posts import names
from tweetcat.posts.formats import flat
from tweetcat.posts.formats.mastodon import PRIVATE
from tweetcat.posts.formats.shape import Mismatch, Shortcut, language
from tweetcat.posts.paths import value_at
from tweetcat.posts.post import Post

_FIELDS = {"id": names.ID, "lang": names.LANG, "created_at": names.DATE, "quoted_text": names.QUOTED}
_MOST_KEYS = 100
_NAME = re.compile(r'[^"\\\x00-\x1f]*')  # What msgspec accepts as a field's name.


def named(message: dict[str, Raw], field: names.Field) -> Any:
    """The value under whichever of a field's usual names the message has."""
    keys = tuple(message)
    found = field.among(keys)
    if len(found) > 1:
        raise Mismatch(f"several keys could be meant, so pass {field.option}")
    return value_at(message, keys[found[0]]) if found else None


def read(message: dict[str, Raw], text: str) -> Post | None:
    if "visibility" in message and value_at(message, "visibility") in PRIVATE:
        return None  # Even a Mastodon status that is mangled, or read through --text-field, stays private.
    fields = flat.Flat(text=text, **{name: value_at(message, key) for name, key in _roles(tuple(message)).items()})
    fields.lang = language(fields.lang)
    if not isinstance(fields.quoted_text, str):
        fields.quoted_text = None
    return flat.read(fields)


@lru_cache(maxsize=64)
def _roles(keys: tuple[str, ...]) -> dict[str, str]:
    return {name: keys[found[0]] for name, field in _FIELDS.items() if (found := field.among(keys))}


@lru_cache(maxsize=64)
def shortcut(keys: tuple[str, ...]) -> Shortcut | None:
    """For messages with exactly these keys."""
    if len(keys) > _MOST_KEYS or not all(map(_NAME.fullmatch, keys)):
        return None
    rename = _roles(keys) | {"text": keys[names.TEXT.among(keys)[0]]}
    unused = {f"unused_{number}": key for number, key in enumerate(keys) if key not in rename.values()}
    types = {field.name: field.type for field in msgspec.structs.fields(flat.Flat)}
    fields = [(name, types.get(name, Raw)) for name in rename | unused]
    absent = dict.fromkeys(_FIELDS.keys() - rename.keys())
    exact = msgspec.defstruct("Exact", fields, namespace=absent, rename=rename | unused, forbid_unknown_fields=True)
    return Shortcut(msgspec.json.Decoder(exact).decode, flat.read)
