"""Where each post was counted, so that it counts once and can be taken out again."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.int64]

ABSENT = -2
DELETED = -1

_LONGEST_RUN = 1_000_000


class _Run(NamedTuple):
    ids: Column
    """Sorted."""
    places: Column


class Ledger:
    """A map from id hashes to numbers, at 16 bytes a post. A dict would take 100, and a Python call for each.

    It is a list of sorted runs, oldest first. Short runs merge as they come, so there are few to search.
    """

    def __init__(self) -> None:
        self._runs: list[_Run] = []

    def __len__(self) -> int:
        return sum(len(run.ids) for run in self._runs)

    def enter(self, ids: Column, places: Column, *, replace: bool) -> Column:
        """Give these sorted, distinct ids their places, and return those that they had. A deletion always stays."""
        before = np.full(len(ids), ABSENT)
        for run in self._runs:
            rows = run.ids.searchsorted(ids).clip(max=len(run.ids) - 1)
            found = np.flatnonzero(run.ids[rows] == ids)
            before[found] = run.places[rows[found]]
            if replace:
                found = found[before[found] != DELETED]
                run.places[rows[found]] = places[found]
        if (new := before == ABSENT).any():
            self._append(_Run(ids[new], places[new]))
        return before

    def forget(self, *, below: int, keep: int) -> None:
        """Drop the oldest runs, while they hold no place from `below` up or there are more than `keep` ids.

        The newest run always stays, since a deletion may overtake its post.
        """
        while len(self._runs) > 1 and (len(self) > keep or self._runs[0].places.max() < below):
            del self._runs[0]

    def _append(self, run: _Run) -> None:
        while self._runs and len(self._runs[-1].ids) < min(2 * len(run.ids), _LONGEST_RUN):
            older = self._runs.pop()
            rows = older.ids.searchsorted(run.ids)
            run = _Run(np.insert(older.ids, rows, run.ids), np.insert(older.places, rows, run.places))
        self._runs.append(run)
