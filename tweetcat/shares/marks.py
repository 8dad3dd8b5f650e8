"""Labelled records reduced to the few numbers that counting needs."""

import time
from collections.abc import Sequence
from datetime import datetime
from itertools import chain, compress
from operator import attrgetter, itemgetter
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from tweetcat.posts.post import Kind
from tweetcat.records import Score
from tweetcat.shares.correction import MOST_CELLS
from tweetcat.shares.shelf import Shelf

UNDATED = -1
POST, EDIT, DELETE = range(3)
MARK = np.dtype([(name, np.int64) for name in ("id", "action", "date", "labelled", "verdict")])
"""The id's hash; POST, EDIT or DELETE; two times in seconds since 1970; and the number of a Verdict."""

Marks = NDArray[np.void]
Instant = Annotated[datetime, msgspec.Meta(tz=True)]

_ACTIONS = {"edit": EDIT, "delete": DELETE}
_UNCORRECTED = MOST_CELLS
_CLOCK_SKEW = 60


class Entry(msgspec.Struct, gc=False, kw_only=True):
    """The part of a labelled record that shares are made from."""

    id: str
    kind: Kind
    ref_id: str | None = None
    created_at: Instant | None = None
    labelled_at: Instant
    labels: tuple[str, ...]
    scores: dict[str, Score] | None
    model: str


class Verdict(NamedTuple):
    """What a model made of a post."""

    model: str
    labels: tuple[str, ...]
    cell: int | None
    """None for a post without a label, or whose bundle was not at hand."""


_decoder = msgspec.json.Decoder(Entry)


def read_entries(payloads: Sequence[bytes | None]) -> tuple[list[Entry], Sequence[int]]:
    """The payloads that are labelled records, and their rows."""
    try:
        return list(map(_decoder.decode, payloads)), range(len(payloads))  # type: ignore[arg-type]
    except (ValueError, TypeError, RecursionError):
        entries = list(map(_entry_or_none, payloads))
        return list(filter(None, entries)), list(compress(range(len(entries)), entries))


def _entry_or_none(payload: bytes | None) -> Entry | None:
    try:
        return _decoder.decode(payload or b"")
    except (ValueError, RecursionError):
        return None


class Marker:
    """Turns entries into marks, and the verdicts in them back into labels."""

    def __init__(self, shelf: Shelf, labels: tuple[str, ...] = ()) -> None:
        self.shelf = shelf
        self.latest_labels = labels
        """Those of the last model to score a post, which a window without posts borrows."""
        self.missing: set[str] = set()
        """The models whose bundles were not at hand."""
        self._labels: dict[str, tuple[str, ...]] = {}
        self._numbers: dict[tuple[str, tuple[str, ...]], int] = {}
        self._answers: list[tuple[str, tuple[str, ...]]] = []

    def mark(self, entries: Sequence[Entry]) -> tuple[Marks, NDArray[np.intp]]:
        """The marks, and the row of each one's entry. An edit under a new id also deletes the old one."""
        marks = np.zeros(len(entries), MARK)
        marks["id"] = [hash(entry.id) for entry in entries]
        marks["action"] = [_ACTIONS.get(entry.kind, POST) for entry in entries]
        marks["labelled"] = labelled = np.array([entry.labelled_at.timestamp() for entry in entries])
        dates = np.array([entry.created_at.timestamp() if entry.created_at else UNDATED for entry in entries])
        # No post is written after it is labelled. A little later is a fast clock, and more is a wrong date.
        believable = (dates >= 0) & (dates <= np.minimum(labelled, time.time()) + _CLOCK_SKEW)
        marks["date"] = np.where(believable, np.minimum(dates, labelled), UNDATED)
        marks["verdict"] = self._verdicts(entries)

        edits = np.flatnonzero(marks["action"] == EDIT).tolist()
        renamed = [row for row in edits if entries[row].ref_id not in (None, entries[row].id)]
        if not renamed:
            return marks, np.arange(len(entries))
        replaced = marks[renamed]
        replaced["id"], replaced["action"] = [hash(entries[row].ref_id) for row in renamed], DELETE
        return np.insert(marks, renamed, replaced), np.insert(np.arange(len(entries)), renamed, renamed)

    def labels_of(self, model: str) -> tuple[str, ...]:
        return self._labels.get(model, ())

    def verdict(self, number: int) -> Verdict:
        answer, cell = divmod(number, _UNCORRECTED + 1)
        return Verdict(*self._answers[answer], None if cell == _UNCORRECTED else cell)

    def _verdicts(self, entries: Sequence[Entry]) -> NDArray[np.intp]:
        answers = list(map(attrgetter("model", "labels"), entries))
        distinct = set(answers)
        for answer in distinct.difference(self._numbers):
            self._numbers[answer] = len(self._answers)
            self._answers.append(answer)
        cells = np.full(len(entries), _UNCORRECTED)
        for model in {model for model, _ in distinct}:
            if rows := [row for row, entry in enumerate(entries) if entry.scores and entry.model == model]:
                cells[rows] = self._cells(model, [entries[row].scores or {} for row in rows])
        cells += np.fromiter(map(self._numbers.__getitem__, answers), np.intp) * (_UNCORRECTED + 1)
        return cells

    def _cells(self, model: str, scores: list[dict[str, float]]) -> NDArray[np.intp] | int:
        correction = self.shelf.correction(model)
        self.latest_labels = self._labels[model] = labels = correction.labels if correction else tuple(scores[0])
        if not correction:
            self.missing.add(model)
            return _UNCORRECTED
        try:
            matrix = np.fromiter(chain.from_iterable(map(itemgetter(*labels), scores)), np.float64)
        except KeyError:
            matrix = np.array([[row.get(label, 0) for label in labels] for row in scores])
        return correction.cells(matrix.reshape(-1, len(labels)))
