"""Ids as exact strings."""

import re

from tweetcat.posts.limits import MAX_ID_CHARACTERS

_LAST_EXACT = 10**15  # A spreadsheet keeps 15 digits.
_FLOAT = re.compile(r"[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]+|([0-9]+)[.,]0+")
_MISSING = frozenset({"", "nan", "none", "null", "na", "n/a", "#n/a", "-", "-1"})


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
    return None if value.lower() in _MISSING else value
