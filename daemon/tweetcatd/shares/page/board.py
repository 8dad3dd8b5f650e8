"""What the page shows: the last windows, and the latest posts that have not been deleted."""

import math
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from threading import Lock
from typing import Any, NamedTuple

import msgspec

from tweetcat.shares.marks import Entry
from tweetcat.shares.shelf import Shelf
from tweetcat.shares.window import ShareWindow

MOST_WINDOWS = 240
MOST_WITHDRAWN = 250_000

_KEPT, _SHOWN = 30, 2
_DELETED = math.inf


class _Seen(NamedTuple):
    serial: int
    entry: Entry
    record: bytes


class _Text(msgspec.Struct):
    """A quoted post is never shown, as it may have been deleted."""

    text: str | None = None


class Board:
    """The loop writes it and the server's threads read it."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.model: str | None = None
        """The one that labelled the last record."""
        self.ready = False
        """False during the backlog, when the deletion of a post may not have been read yet."""
        self._lock = Lock()
        self._serials = count()
        self._windows: dict[str, ShareWindow] = {}
        self._latest: defaultdict[tuple[str, ...], deque[Any]] = defaultdict(lambda: deque(maxlen=_KEPT))
        self._withdrawn: OrderedDict[int, float] = OrderedDict()
        """By the hash of an id, the serial of its last edit, or _DELETED."""

    def show(self, window: ShareWindow) -> None:
        with self._lock:
            self._windows[window.window_start or ""] = window
            if len(self._windows) > MOST_WINDOWS:
                del self._windows[min(self._windows)]

    def see(self, entries: Sequence[Entry], records: Sequence[bytes | None]) -> None:
        with self._lock:
            for serial, entry, record in zip(self._serials, entries, records, strict=False):
                self._latest[entry.labels].append((serial, entry, record))  # A _Seen is slower to make.
                if entry.kind in ("delete", "edit"):
                    self._withdraw(entry, serial)
            self.model = entries[-1].model
            if self._withdrawn:
                for labels, latest in self._latest.items():
                    self._latest[labels] = deque((seen for seen in latest if self._stands(*seen[:2])), _KEPT)
            while len(self._withdrawn) > MOST_WITHDRAWN:
                self._withdrawn.popitem(last=False)

    def windows(self) -> list[ShareWindow]:
        with self._lock:
            return [self._windows[start] for start in sorted(self._windows)]

    def posts(self) -> dict[str, list[dict[str, Any]]]:
        """By label, the latest posts with different texts, and the words that decided each."""
        if not self.ready:
            return {}
        by_label: defaultdict[str, list[_Seen]] = defaultdict(list)
        with self._lock:
            for labels, latest in self._latest.items():
                for label in labels:
                    by_label[label] += map(_Seen._make, latest)
        return {label: list(islice(self._described(seen), _SHOWN)) for label, seen in by_label.items()}

    def _described(self, posts: list[_Seen]) -> Iterator[dict[str, Any]]:
        shown: set[str | None] = {None}
        for _, entry, record in sorted(posts, key=lambda seen: (seen.entry.labelled_at, seen.serial), reverse=True):
            with suppress(ValueError):
                text = msgspec.json.decode(record, type=_Text).text
                if text not in shown:
                    shown.add(text)
                    bundle = self.shelf.bundle(entry.model)
                    words = [word for word, _ in bundle.explain(text or "", 3)] if bundle else []
                    yield {"text": text, "words": words, "at": entry.created_at or entry.labelled_at}

    def _withdraw(self, entry: Entry, serial: int) -> None:
        if entry.kind == "delete":
            self._withdrawn[hash(entry.id)] = _DELETED
            return
        for key in map(hash, filter(None, (entry.id, entry.ref_id))):
            self._withdrawn[key] = max(serial, self._withdrawn.get(key, 0))

    def _stands(self, serial: int, entry: Entry) -> bool:
        if entry.kind in ("retweet", "edit") and self._withdrawn.get(hash(entry.ref_id)) == _DELETED:
            return False
        edited = self._withdrawn.get(hash(entry.id))
        return edited is None or (entry.kind == "edit" and serial >= edited)
