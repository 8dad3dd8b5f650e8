"""What counts as unreadable, and the sizes past which input is refused."""

from typing import Literal, NamedTuple, get_args

MAX_MESSAGE_BYTES = 16 * 2**20
MAX_TEXT_CHARACTERS = 100_000
MAX_ROW_CHARACTERS = 1_000_000
MAX_ID_CHARACTERS = 1024
MAX_KEPT_DEPTH = 100
MAX_WORKBOOK_BYTES = 2**30
MAX_SHEET_CELLS = 50_000_000

Reason = Literal["invalid_json", "invalid_utf8", "unknown_format", "too_large", "text_too_long", "too_deep"]
REASONS: tuple[Reason, ...] = get_args(Reason)

TOO_LARGE = f"the message is over the limit of {MAX_MESSAGE_BYTES // 2**20} MiB"
TEXT_TOO_LONG = f"the text is over the limit of {MAX_TEXT_CHARACTERS:,} characters"
TOO_DEEP = f"the JSON is nested past the limit (about 1,000 levels, or {MAX_KEPT_DEPTH} in a kept field)"


class TooLarge(ValueError):
    """A message of an allowed size would grow past the limit as it is read."""


class Unreadable(NamedTuple):
    """Why the message at `row` of a batch gave no post. `detail` never quotes the message."""

    row: int
    reason: Reason
    detail: str
