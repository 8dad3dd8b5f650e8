"""Dates as UTC ISO 8601."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NUMBER = re.compile(r"[0-9]{9,19}(?:\.[0-9]+)?")
_MONTHS = {name: f"{n:02}" for n, name in enumerate(re.findall("...", "JanFebMarAprMayJunJulAugSepOctNovDec"), 1)}
_FORM = b"0000-00-00T00:00:00.000Z"
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def all_in_utc(values: Iterable[Any]) -> bool:
    """Whether `utc` would change none of them, at a third of the cost of calling it."""
    present = [value for value in values if value is not None]
    try:
        if " ".join(present).encode().translate(_AS_ZEROS) != b" ".join([_FORM] * len(present)):
            return False
        return all(map(datetime.fromisoformat, present))
    except (TypeError, ValueError):
        return False


def utc(value: object) -> str | None:
    """Such as 2015-12-18T10:39:00.000Z, or None if the date is unreadable. A date without a zone is taken as UTC."""
    try:
        if isinstance(value, str):
            if len(value) == 24 and value[4:20:3] == "--T::." and value[23] == "Z":
                datetime.fromisoformat(value)  # The form is right already, but the day may not exist.
                return value
            return _from_text(value) if 0 < len(value) < 64 else None
        if isinstance(value, date):
            return _from_text(value.isoformat())
        if isinstance(value, int | float):
            return _from_epoch(value)
    except (ValueError, OverflowError, KeyError):
        pass
    return None


@lru_cache(maxsize=1024)  # In a busy stream, many posts share each second.
def _from_text(text: str) -> str | None:
    if text[19:26] == " +0000 " and len(text) == 30:  # Fri Dec 18 10:39:00 +0000 2015
        return utc(f"{text[26:]}-{_MONTHS[text[4:7]]}-{text[8:10]}T{text[11:19]}.000Z")
    text = text.strip()
    if _NUMBER.fullmatch(text):
        return _from_epoch(float(text))
    if text[:4].isdigit():
        return _written(datetime.fromisoformat(text.upper().removesuffix(" UTC").replace("/", "-")))
    return _written(parsedate_to_datetime(text))


def _from_epoch(count: float) -> str | None:
    """Seconds, milliseconds, microseconds or nanoseconds: from 1973 to 5138, only one of them fits."""
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= count / per_second < 10**11:
            return _written(_EPOCH + timedelta(seconds=count / per_second))
    return None


def _written(moment: datetime) -> str:
    if moment.tzinfo:
        moment = moment.astimezone(UTC)
    return moment.isoformat(timespec="milliseconds")[:23] + "Z"
