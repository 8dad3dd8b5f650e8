"""Posts per window and verdict, after duplicates, edits and deletions."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from tweetcat.shares.ledger import ABSENT, DELETED, Column, Ledger
from tweetcat.shares.marks import DELETE, EDIT, POST, Marks

LONGEST_GAP = 1440
"""A longer run of empty windows is left out: it is more likely a wrong date than a silence."""

_VERDICTS = 1 << 31  # A place in the ledger is window * _VERDICTS + verdict.


class Tally:
    """Windows are numbered from 1970. Without a `length` in seconds, everything falls in window 0."""

    def __init__(self, length: int | None) -> None:
        self.length = length
        self.windows: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._ledger = Ledger()

    def add(self, marks: Marks) -> set[int]:
        """Count the marks, and return the windows that changed.

        The first copy of a post counts, the last edit wins over it, and a deletion wins over both, in any order.
        """
        changed = set()
        for action in (POST, EDIT, DELETE):
            chosen = marks[marks["action"] == action][:: -1 if action == EDIT else 1]
            if not len(chosen):
                continue
            ids, rows = np.unique(chosen["id"], return_index=True)
            windows = chosen["date"][rows] // self.length if self.length else np.zeros_like(rows)
            places = np.full_like(ids, DELETED) if action == DELETE else windows * _VERDICTS + chosen["verdict"][rows]
            before = self._ledger.enter(ids, places, replace=action != POST)
            entered = before == ABSENT if action == POST else before != DELETED
            changed |= self._count(places[entered], 1) | self._count(before[entered], -1)
        return changed

    def forget(self, *, before: int, keep: int) -> None:
        """Let go of the ids in windows that have been taken out, and of the oldest beyond `keep`."""
        self._ledger.forget(below=before * _VERDICTS, keep=keep)

    def _count(self, places: Column, sign: int) -> set[int]:
        changed = set()
        places, counts = np.unique(places[places >= 0], return_counts=True)
        for place, count in zip(places.tolist(), counts.tolist(), strict=True):
            window, verdict = divmod(place, _VERDICTS)
            if sign > 0 or window in self.windows:
                self.windows[window][verdict] += sign * count
                changed.add(window)
        return changed


def with_gaps(windows: list[int], after: int | None = None) -> Iterator[int]:
    """These sorted windows, and the empty ones that lead up to each."""
    for window in windows:
        yield from range(window if after is None or window - after > LONGEST_GAP + 1 else after + 1, window + 1)
        after = window
