"""Records as JSON, with no Python object for each.

msgspec writes three sets of lines, and a kernel splices them and fills in the digits of the scores:

    a post       {"id":"7","text":"Hola",...,"quoted_text":null}
    its verdict  ,"labelled_at":"...","label":"other",...,"scores":{"campaign":______,...},...,"source":
    its source   "tweets.raw/3/41"

JSON has no raw line break or zero byte in a string, so no text can be taken for the end of a line or for a blank.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import compress
from typing import Any

import msgspec
import numba
import numpy as np
from numpy.typing import NDArray

from tweetcat.bundles.bundle import Bundle
from tweetcat.records import Reason
from tweetcat.text.compiling import inlined, kernel

Bytes = NDArray[np.uint8]

as_lines = msgspec.json.Encoder().encode_lines

_WIDTH = len("0.1234")
_BLANK = msgspec.Raw(bytes(_WIDTH))
_TOP = 2
_OPENING, _NULL = len('{"id":'), len("null")
_BREAK, _BRACE, _QUOTE, _POINT, _ZERO = b'\n}".0'
_memccpy: Any = numba.types.ExternalFunction("memccpy", numba.intp(numba.intp, numba.intp, numba.intc, numba.intp))


def write(
    bundle: Bundle,
    posts: bytes,
    sources: bytes,
    probabilities: NDArray[np.floating],
    applies: NDArray[np.bool_],
    withheld: Mapping[int, Reason | None],
) -> bytes:
    """`posts` and `sources` are from `as_lines`. `withheld` says which rows get no label, and why."""
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    # Posts with the same labels share a verdict. A finding has a byte for each label: 0, 1 if it applies, or _TOP.
    marks = applies.astype(np.uint8)
    marks[np.arange(len(marks)), probabilities.argmax(axis=1)] = _TOP
    findings: list[Any] = marks.view(f"S{len(bundle.labels)}").ravel().tolist()
    labelled = np.ones(len(findings), np.bool_)
    for row, reason in withheld.items():
        findings[row], labelled[row] = reason, False
    verdicts = {finding: _verdict(bundle, finding, now) for finding in {*findings, bytes([_TOP])}}
    # Counted from its end, every verdict with a label has its blanks in the same places.
    example = np.frombuffer(verdicts[bytes([_TOP])], np.uint8)
    blanks = np.flatnonzero(example == 0)[::_WIDTH] - len(example) + 1

    lines = [np.frombuffer(part, np.uint8) for part in (posts, b"".join(map(verdicts.__getitem__, findings)), sources)]
    out = np.empty(sum(map(len, lines)) + len(sources), np.uint8)  # A source may be written twice.
    end = _splice(lines[0], lines[1], lines[2], np.ascontiguousarray(probabilities, float), labelled, blanks, out)
    return out[:end].tobytes()


def _verdict(bundle: Bundle, finding: bytes | Reason | None, now: str) -> bytes:
    """For a post without a label, the finding is the reason."""
    fields: dict[str, object] = {"labelled_at": now, "label": None, "labels": [], "confidence": None, "scores": None}
    if isinstance(finding, bytes):
        fields["label"], fields["labels"] = bundle.labels[finding.index(_TOP)], list(compress(bundle.labels, finding))
        fields["confidence"], fields["scores"], finding = _BLANK, dict.fromkeys(bundle.labels, _BLANK), None
    fields |= {"reason": finding, "model": bundle.id}
    return b',%b,"source":\n' % msgspec.json.encode(fields)[1:-1]


@inlined
def _copy_line(lines: Bytes, start: int, out: Bytes, at: int) -> int:
    """Returns its length without the line break."""
    target = out.ctypes.data + at
    return int(_memccpy(target, lines.ctypes.data + start, _BREAK, len(lines) - start) - target - 1)


@inlined
def _write_score(score: float, out: Bytes, at: int) -> None:
    steps = np.uint32(score * 10_000 + 0.5)
    for place in range(_WIDTH - 1, 1, -1):
        out[at + place] = _ZERO + steps % np.uint32(10)
        steps //= np.uint32(10)
    out[at], out[at + 1] = _ZERO + steps, _POINT


@kernel
def _splice(
    posts: Bytes,
    verdicts: Bytes,
    sources: Bytes,
    probabilities: NDArray[np.float64],
    labelled: NDArray[np.bool_],
    blanks: NDArray[np.intp],
    out: Bytes,
) -> int:
    post = verdict = source = at = 0
    for row, scores in enumerate(probabilities):
        if posts[post + _OPENING] != _QUOTE:  # Its id is null, so its source takes that place.
            for letter in range(_OPENING):
                out[at + letter] = posts[post + letter]
            at += _OPENING + _copy_line(sources, source, out, at + _OPENING)
            post += _OPENING + _NULL
        length = _copy_line(posts, post, out, at)
        post, at = post + length + 1, at + length - 1  # The verdict goes over the closing brace.
        length = _copy_line(verdicts, verdict, out, at)
        verdict, at = verdict + length + 1, at + length
        if labelled[row]:
            top = 0.0
            for label, score in enumerate(scores):
                _write_score(score, out, at + blanks[label + 1])
                top = max(top, score)
            _write_score(top, out, at + blanks[0])
        length = _copy_line(sources, source, out, at)
        source, at = source + length + 1, at + length + 2
        out[at - 2], out[at - 1] = _BRACE, _BREAK
    return at
