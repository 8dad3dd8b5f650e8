"""Cuts a batch of texts into words. Training and serving both see text through this module alone.

A word is a run of letters and digits, a @handle, a #hashtag (followed by its parts), a symbol such as an emoji, or
a link, which reads as 🔗. Saved word tables are keyed by the hashes made here, so these must never change.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweetcat.text.compiling import inlined, kernel
from tweetcat.text.entities import unescape
from tweetcat.text.folding import DIGIT, LOWER, POINT, PUNCTUATION, SYMBOL, TILDE, UPPER, fold

Points = NDArray[np.uint32]

_WIDEST = 3  # Longer expansions, such as those of Arabic ligatures, are cut to this.
_SEVERAL = 1 << 31
_NEW = 0xFFFFFFFF
# By code point, filled as characters turn up: the folded character, or _SEVERAL + how many there are in _EXPANSIONS.
_FOLDED = np.full(0x110000, _NEW, np.uint32)
_EXPANSIONS = np.zeros((0x110000, _WIDEST), np.uint32)

_LINK_STARTS = np.array(["https://", "http://", "www.", "pic.twitter.com/", "t.co/"]).view(np.uint32).reshape(5, -1)
_LINK = SYMBOL | ord("🔗")
_AT, _HASH, _UNDERSCORE, _COLON, _DOT = (PUNCTUATION | ord(mark) for mark in "@#_:.")
_N, _ENYE, _R, _T = map(ord, "nñrt")
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


class Words(NamedTuple):
    """Word i is `letters[starts[i]:ends[i]]`, and text t has the words from `bounds[t]` up to `bounds[t + 1]`."""

    letters: Points
    starts: Points
    ends: Points
    hashes: NDArray[np.uint64]
    bounds: Points
    has_text: NDArray[np.bool_]
    """False where there is nothing but links, emoji, punctuation and a retweet's `RT @handle:`."""

    def spell(self, rows: NDArray[np.integer] | slice = slice(None)) -> list[str]:
        letters = (self.letters & POINT).tobytes().decode("utf-32-le")
        return [
            letters[start:end] for start, end in zip(self.starts[rows].tolist(), self.ends[rows].tolist(), strict=True)
        ]

    def by_text(self) -> list[list[str]]:
        spelt = self.spell()
        return [spelt[start:end] for start, end in pairwise(self.bounds.tolist())]


def words(text: str) -> list[str]:
    return scan([text]).spell()


def scan(texts: Sequence[str]) -> Words:
    texts = [unescape(text) if "&" in text else text for text in texts]
    points = np.array(["".join(texts)]).view(np.uint32)
    lengths = np.fromiter(map(len, texts), np.uint32, len(texts))
    room = _WIDEST * len(points) + len(texts) + 1  # The worst case. Memory that is never written costs nothing.
    letters, starts, ends = np.empty((3, room), np.uint32)
    hashes, bounds, has_text = (
        np.empty(room, np.uint64),
        np.zeros(len(texts) + 1, np.uint32),
        np.empty(len(texts), bool),
    )
    while not (length := _scan(points, lengths, _FOLDED, _EXPANSIONS, letters, starts, ends, hashes, bounds, has_text)):
        _learn(points)
    count = bounds[-1]
    return Words(letters[:length], starts[:count], ends[:count], hashes[:count], bounds, has_text)


def _learn(points: Points) -> None:
    for point in set(points[_FOLDED.take(points) == _NEW].tolist()):
        folded = fold(chr(point))[:_WIDEST]
        _EXPANSIONS[point, : len(folded)] = folded
        _FOLDED[point] = folded[0] if len(folded) == 1 and folded != [TILDE] else _SEVERAL + len(folded)


# The kernel's positions are unsigned, which spares each array access Numba's test for a negative index.
_at = np.uint64
_ONE = _at(1)


@inlined
def _fold(points: Points, folded: Points, expansions: Points, letters: Points, end: np.uint64) -> np.uint64:
    """Append one text and a space to `letters`, and return the new end; 0 if a character is not in the table yet."""
    for point in points:
        letter = folded[point]
        if letter < _SEVERAL:
            letters[end] = letter
            end += _ONE
        elif letter == _NEW:
            return _at(0)
        else:
            for part in range(letter - _SEVERAL):
                if expansions[point, part] != TILDE:
                    letters[end] = expansions[point, part]
                    end += _ONE
                elif letters[end - _ONE] & POINT == _N:
                    letters[end - _ONE] += _ENYE - _N
    letters[end] = 0
    return end + _ONE


@inlined
def _starts_link(letters: Points, start: np.uint64) -> bool:
    for link in range(len(_LINK_STARTS)):
        length = _at(0)
        while length < _LINK_STARTS.shape[1] and _LINK_STARTS[link, length]:
            if letters[start + length] & POINT != _LINK_STARTS[link, length]:
                break
            length += _ONE
        else:
            return True
    return False


@inlined
def _link_end(letters: Points, end: np.uint64) -> np.uint64:
    while letters[end] >= PUNCTUATION and (letters[end] >= DIGIT or letters[end] & POINT < 0x2100):
        end += _ONE
    return end


@inlined
def _mix(digest: np.uint64, letter: np.uint32) -> np.uint64:
    return (digest ^ np.uint64(letter & POINT)) * _FNV_PRIME


@inlined
def _run(letters: Points, start: np.uint64, underscores: bool) -> tuple[np.uint64, np.uint64]:
    """The end and the hash of the word, handle or hashtag that starts here."""
    digest, end = _mix(_FNV_START, letters[start]), start + _ONE
    while letters[end] >= DIGIT or (underscores and letters[end] == _UNDERSCORE):
        digest = _mix(digest, letters[end])
        end += _ONE
    return end, digest


@inlined
def _hashtag_part(letters: Points, start: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The end and the hash of one part, as in #Vota|PP|20|D and #PSOE|Gana."""
    digest, end = _mix(_FNV_START, letters[start]), start + _ONE
    while letters[end] >= DIGIT:
        before, here, after = letters[end - _ONE], letters[end], letters[end + _ONE]
        if (before < LOWER) != (here < LOWER) or (here >= UPPER and (before < UPPER or LOWER <= after < UPPER)):
            break
        digest = _mix(digest, here)
        end += _ONE
    return end, digest


@inlined
def _cut(
    letters: Points,
    at: np.uint64,
    stop: np.uint64,
    starts: Points,
    ends: Points,
    hashes: NDArray[np.uint64],
    count: np.uint64,
) -> np.uint64:
    """Append the words of one folded text, and return the new count."""
    hashtag_end = _at(0)
    while at < stop:
        letter, resume = letters[at], _at(0)
        if letter >= DIGIT and at < hashtag_end:
            end, digest = _hashtag_part(letters, at)
        elif letter >= DIGIT:
            end, digest = _run(letters, at, False)
            if (letters[end] == _COLON or letters[end] == _DOT) and _starts_link(letters, at):
                letters[at], resume = _LINK, _link_end(letters, end)
                end, digest = at + _ONE, _mix(_FNV_START, letters[at])
        elif letter >= SYMBOL:
            end, digest = at + _ONE, _mix(_FNV_START, letter)
        elif _starts_tag(letters, at):
            end, digest = _run(letters, at, True)
            if letter == _HASH:
                hashtag_end, resume = end, at + _ONE
        else:
            at += _ONE
            continue
        starts[count], ends[count], hashes[count] = at, end, digest
        count += _ONE
        at = resume or end + _at(letters[end] < PUNCTUATION)
    return count


@inlined
def _starts_tag(letters: Points, at: np.uint64) -> bool:
    """An @ inside a word is an e-mail address or a spelling such as tod@s."""
    if letters[at] == _HASH or (letters[at] == _AT and letters[at - _ONE] < DIGIT):
        return bool(letters[at + _ONE] >= DIGIT or letters[at + _ONE] == _UNDERSCORE)
    return False


@inlined
def _has_text(letters: Points, starts: Points, hashes: NDArray[np.uint64], first: np.uint64, end: np.uint64) -> bool:
    retweet = _mix(_mix(_FNV_START, np.uint32(_R)), np.uint32(_T))
    if end - first > _ONE and hashes[first] == retweet and letters[starts[first + _ONE]] == _AT:
        first += _at(2)
    while first < end and SYMBOL <= letters[starts[first]] < DIGIT:
        first += _ONE
    return bool(first < end)


@kernel
def _scan(
    points: Points,
    lengths: Points,
    folded: Points,
    expansions: Points,
    letters: Points,
    starts: Points,
    ends: Points,
    hashes: NDArray[np.uint64],
    bounds: Points,
    has_text: NDArray[np.bool_],
) -> np.uint64:
    """Fill the arrays of Words. Returns the number of letters, or 0 if a character is not in the table yet."""
    # A space stands before and after every text, so looking one letter back or ahead is always safe.
    letters[0], read, start, count = 0, 0, _ONE, _at(0)
    for text, length in enumerate(lengths):
        end = _fold(points[read : read + length], folded, expansions, letters, start)
        if not end:
            return end
        bounds[text + 1] = total = _cut(letters, start, end, starts, ends, hashes, count)
        has_text[text] = _has_text(letters, starts, hashes, count, total)
        read, start, count = read + length, end, total
    return start
