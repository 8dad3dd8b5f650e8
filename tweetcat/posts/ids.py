"""Ids as exact strings."""

import re

from tweetcat.posts.limits import MAX_ID_CHARACTERS

_LAST_EXACT = 10**15  # A spreadsheet keeps 15 digits.
_FLOAT = re.compile(r"[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]+|([0-9]+)[.,]0+")
_ROUNDED = re.compile(r"[0-9]{1,3}(?:[.,\s][0-9]{3}){5,}")  # Only a number is written with thousands separators.
_MISSING = re.compile(r"|nan|inf|none|null|undefined|n/?a|-1?|#n/[ad]|#+|#[^!?]+[!?]", re.IGNORECASE)


def exact_id(value: object) -> str | None:
    """None for an id that is missing or has been through a float: many posts would share it."""
    if type(value) is int:
        value = str(value)
    elif type(value) is float:
        return str(int(value)) if value.is_integer() and 0 <= value < _LAST_EXACT else None
    if type(value) is not str or len(value) > MAX_ID_CHARACTERS:
        return None
    if value.isdigit():
        return value
    value = value.strip()
    if number := _FLOAT.fullmatch(value):
        return exact_id(float(number[1])) if number[1] else None
    return None if _MISSING.fullmatch(value) or _ROUNDED.fullmatch(value) else value
