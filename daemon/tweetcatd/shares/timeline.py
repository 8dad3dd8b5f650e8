"""Which windows are open, when each becomes final, and which posts come too late."""

from collections import deque
from collections.abc import Iterator
from statistics import median_low
from typing import NamedTuple

import numpy as np

from tweetcat.shares.marks import DELETE, Marker, Marks
from tweetcat.shares.tally import Tally, with_gaps
from tweetcat.shares.window import ShareWindow, summarise

MOST_OPEN = 10_000
MOST_IDS = 12_000_000

_UPDATES_AT_ONCE = 10


class _Reach(NamedTuple):
    """The windows that a beat's posts fell in."""

    beat: int
    middle: int
    newest: int


class Timeline:
    """A window is final `grace` seconds after a post of a later window was labelled.

    The grace is measured in labelling time, so a backlog that comes through out of order loses nothing. And while most
    posts still fall in a window or before it, it stays open, so a few wrong dates cannot close it.
    """

    def __init__(self, marker: Marker, length: int, grace: int, first_open: int = 0) -> None:
        self.first_open = first_open
        self.late = 0
        self._marker, self._grace, self._length = marker, grace, length
        self._tally = Tally(length)
        self._opened: dict[int, int] = {}
        """The beat in which each open window got its first post, earliest first."""
        self._changed: set[int] = set()
        self._recent: deque[_Reach] = deque()
        self._newest = 0

    def add(self, beat: int, marks: Marks) -> Iterator[ShareWindow]:
        """Count the next beat, and yield the windows that became final before it."""
        yield from self.advance(beat)
        windows, posts = marks["date"] // self._length, marks["action"] != DELETE
        late = posts & (windows < self.first_open)
        self.late += int(late.sum())
        self._changed |= self._tally.add(marks[~late])
        if len(reached := np.sort(windows[posts])):
            self._recent.append(_Reach(beat, int(reached[(len(reached) - 1) // 2]), int(reached[-1])))
        for window in np.unique(reached[reached >= self.first_open]).tolist():
            self._opened.setdefault(window, beat)
        if len(self._opened) > MOST_OPEN:
            yield from self._close(sorted(self._opened)[-MOST_OPEN])
        self._tally.forget(before=self.first_open, keep=MOST_IDS)

    def advance(self, now: int) -> Iterator[ShareWindow]:
        """Yield the windows that are final once every beat before `now` has been counted."""
        while self._recent and self._recent[0].beat + self._grace < now:
            self._newest = max(self._newest, self._recent.popleft().newest)
            usual = median_low(reach.middle for reach in self._recent) if self._recent else self._newest
            yield from self._close(min(self._newest, usual))

    def updates(self) -> Iterator[ShareWindow]:
        """Provisional figures for the newest open windows that have changed."""
        for window in sorted(self._changed)[-_UPDATES_AT_ONCE:]:
            yield self._summary(window, final=False)

    def needed_from(self, now: int) -> int:
        """The beat from which a new run must read, to come to this state."""
        return min(now - self._grace, next(iter(self._opened.values()), now))

    def _close(self, before: int) -> Iterator[ShareWindow]:
        if before <= self.first_open:
            return
        opened = sorted(window for window in self._opened if window < before)
        *ended, _ = with_gaps([*opened, before], after=self.first_open - 1)
        for window in ended:
            yield self._summary(window, final=True)
            self._opened.pop(window, None)
            self._tally.windows.pop(window, None)
        self.first_open = before

    def _summary(self, window: int, *, final: bool) -> ShareWindow:
        self._changed.discard(window)
        return summarise(self._tally.windows.get(window, {}), self._marker, window, self._length, final=final)
