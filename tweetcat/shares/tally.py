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
        posts, edits, deletions = (marks[marks["action"] == action] for action in (POST, EDIT, DELETE))
        deleted = np.unique(deletions["id"])
        return (
            self._insert(*self._first_places(posts))
            | self._move(*self._first_places(edits[::-1]))
            | self._move(deleted, np.full_like(deleted, DELETED))
        )

    def forget(self, *, before: int, keep: int) -> None:
        """Let go of the ids in windows that have been taken out, and of the oldest beyond `keep`."""
        self._ledger.forget(below=before * _VERDICTS, keep=keep)

    def _first_places(self, marks: Marks) -> tuple[Column, Column]:
        """The distinct ids, and the place of each one's first mark."""
        ids, rows = np.unique(marks["id"], return_index=True)
        windows = marks["date"][rows] // self.length if self.length else 0
        return ids, windows * _VERDICTS + marks["verdict"][rows]

    def _insert(self, ids: Column, places: Column) -> set[int]:
        before = self._ledger.enter(ids, places, replace=False)
        return self._count(places[before == ABSENT], 1)

    def _move(self, ids: Column, places: Column) -> set[int]:
        if not len(ids):
            return set()
        before = self._ledger.enter(ids, places, replace=True)
        return self._count(places[before != DELETED], 1) | self._count(before, -1)

    def _count(self, places: Column, sign: int) -> set[int]:
        """ABSENT and DELETED are no places, and count nowhere."""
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
