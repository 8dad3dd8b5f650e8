"""Puts the partitions back into the order in which their records were labelled.

A *beat* is all that was labelled in one second. Counting whole beats in order makes the result depend on the records
alone, and not on which partition happened to be fetched first, so a run that starts again reaches the same totals.
"""

from collections import defaultdict, deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tweetcat.shares.marks import Marks
from tweetcatd.kafka.interface import Offsets

_DELIVERY_SECONDS = 2  # From labelling to being readable.
_MOST_HELD = 500_000


class Beats:
    def __init__(self) -> None:
        self._clocks: dict[int, int] = {}
        """By partition, the beat that it has reached. It adds nothing more to earlier ones."""
        self._starts: dict[int, deque[tuple[int, int]]] = {}
        """By partition, its beats and the offset at which each starts."""
        self._held: defaultdict[int, list[Marks]] = defaultdict(list)
        self._size = 0

    @property
    def now(self) -> int:
        """Every beat before this one is complete."""
        return min(self._clocks.values(), default=0)

    def follow(self, partition: int) -> None:
        self._clocks[partition], self._starts[partition] = self.now, deque()

    def hold(self, marks: Marks, partitions: NDArray[np.int64], offsets: NDArray[np.int64], time: float) -> None:
        for partition in np.unique(partitions).tolist():
            rows = np.flatnonzero(partitions == partition)
            labelled = marks["labelled"][rows].clip(max=int(time)).clip(min=self._clocks[partition])
            beats, firsts = np.unique(np.maximum.accumulate(labelled), return_index=True)
            starts = self._starts[partition]
            for beat, part in zip(beats.tolist(), np.split(rows, firsts[1:]), strict=True):
                self._held[beat].append(marks[part])
                if not starts or starts[-1][0] < beat:
                    starts.append((beat, int(offsets[part[0]])))
            self._clocks[partition] = starts[-1][0]
        self._size += len(marks)

    def rest(self, partition: int, time: float) -> None:
        """The partition had nothing more to read at this time, so the others need not wait for it."""
        self._clocks[partition] = max(self._clocks[partition], int(time) - _DELIVERY_SECONDS)

    def release(self) -> Iterator[tuple[int, Marks]]:
        now = self.now
        for beat in sorted(beat for beat in self._held if beat < now):
            marks = np.concatenate(self._held.pop(beat))
            self._size -= len(marks)
            yield beat, marks

    def ahead(self) -> set[int]:
        """The partitions to pause: when much is held, all but those that the next beat is waiting for."""
        now = self.now
        return {partition for partition, clock in self._clocks.items() if clock > now and self._size > _MOST_HELD}

    def rewind_to(self, beat: int) -> Offsets:
        """Where to read from, to see this beat and the later ones again. Partitions without any are left out."""
        for starts in self._starts.values():
            while starts and starts[0][0] < beat:
                starts.popleft()
        return {partition: starts[0][1] for partition, starts in self._starts.items() if starts}
