"""Single outgoing messages, and the form of a dead letter."""

from dataclasses import dataclass, field, replace

from tweetcatd.kafka.interface import NOW, Headers, Messages

REASON = "tweetcat.error.reason"
DETAIL = "tweetcat.error.detail"
SOURCE = "tweetcat.error.source"
ORIGINAL_BYTES = "tweetcat.error.original_bytes"
"""On a dead letter that was shortened."""
FIRST_SOURCE = "tweetcat.source"
"""On a redriven message, and so on its dead letter if it fails again."""

_LONGEST_NOTE = 300


@dataclass(frozen=True)
class Letter:
    topic: str
    key: bytes | None
    value: bytes | None
    row: int
    """Which of its batch's messages it came from."""
    timestamp: int = NOW
    headers: Headers = field(default_factory=list)

    @property
    def size(self) -> int:
        headers = sum(len(name) + len(value or b"") for name, value in self.headers)
        return len(self.key or b"") + len(self.value or b"") + headers


def dead_letter(topic: str, messages: Messages, row: int, source: str, reason: str, detail: str) -> Letter:
    """It takes the time of sending, so that retention gives an old post's letter as long as any other."""
    notes = {REASON: reason, DETAIL: detail[:_LONGEST_NOTE], SOURCE: source}
    headers = [*without_errors(messages.headers[row]), *((name, text.encode()) for name, text in notes.items())]
    return Letter(topic, messages.keys[row], messages.values[row], row, NOW, headers)


def shortened(letter: Letter) -> Letter:
    """A dead letter with half of its value. A long key goes too, and all headers but those that explain it."""
    value, key = letter.value or b"", letter.key
    notes = {name: text for name, text in letter.headers if name in (REASON, SOURCE, ORIGINAL_BYTES, FIRST_SOURCE)}
    notes.setdefault(ORIGINAL_BYTES, b"%d" % len(value))
    return replace(letter, key=key and key[:_LONGEST_NOTE], value=value[: len(value) // 2], headers=[*notes.items()])


def without_errors(headers: Headers | None) -> Headers:
    return [(name, value) for name, value in headers or () if not name.startswith("tweetcat.error.")]


def note(headers: Headers | None, name: str) -> str:
    """A header as text, or "" if it is absent."""
    return (dict(headers or ()).get(name) or b"")[:_LONGEST_NOTE].decode(errors="replace")
