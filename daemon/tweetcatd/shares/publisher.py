"""The loop: read records, count whole beats, publish windows, and only then save the checkpoint."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from threading import Event

import msgspec
import numpy as np
import structlog

from tweetcat.shares.marks import UNDATED, Marker, read_entries
from tweetcat.shares.window import ShareWindow
from tweetcatd.kafka.interface import REQUEST_SECONDS, Client, Consumer, KafkaError, Messages
from tweetcatd.shares.beats import Beats
from tweetcatd.shares.page.board import Board
from tweetcatd.shares.reader import Reader
from tweetcatd.shares.timeline import Timeline

log = structlog.get_logger()

_TICK_SECONDS = 1.0
_HISTORY_MESSAGES = 20_000


class Publisher:
    def __init__(
        self, client: Client, board: Board, *, labelled: str, topic: str, group: str, length: int, grace: int
    ) -> None:
        self._board, self._topic, self._producer = board, topic, client.producer()
        self._marker, self._beats = Marker(board.shelf), Beats()
        self._reader = Reader(client.consumer(labelled, group), self._beats, length)
        self._timeline = Timeline(self._marker, length, grace, self._reader.checkpoint.first_open)
        self._unreadable = 0
        self._missing: set[str] = set()
        for window in _history(client.consumer(topic, group)):
            board.show(window)

    def run(self, stop: Event) -> None:
        while not stop.is_set():
            tick = time.monotonic() + _TICK_SECONDS
            while time.monotonic() < tick:
                self._take(self._reader.poll(0.1))
                self._count()
            try:
                self._reader.survey()
            except KafkaError as error:
                log.warning("waiting for Kafka", error=str(error))
                continue
            self._count()
            # Until the open windows have been counted again, their figures would be below those already published.
            if self._reader.caught_up:
                self._publish(self._timeline.updates())
            self._report()
            self._board.ready = self._reader.caught_up
            if self._delivered(stop):
                self._save(last=stop.is_set())

    def _take(self, messages: Messages) -> None:
        entries, rows = read_entries(messages.values)
        if len(entries) < len(messages):
            self._unreadable += len(messages) - len(entries) - messages.values.count(None)
            messages = messages.select(rows)
        if not entries:
            return
        self._board.see(entries, messages.values)
        marks, origins = self._marker.mark(entries)
        partitions, offsets, sent = np.array([messages.partitions, messages.offsets, messages.timestamps])[:, origins]
        now = time.time()
        arrived = np.minimum(np.where(sent > 0, sent // 1000, now), marks["labelled"].clip(0, int(now)))
        marks["date"] = np.where(marks["date"] == UNDATED, arrived, marks["date"])
        self._beats.hold(marks, partitions, offsets, now)

    def _count(self) -> None:
        for beat, marks in self._beats.release():
            self._publish(self._timeline.add(beat, marks))
        self._publish(self._timeline.advance(self._beats.now))

    def _publish(self, windows: Iterable[ShareWindow]) -> None:
        for window in windows:
            self._producer.send(self._topic, [msgspec.json.encode(window)], [window.window_start])
            self._board.show(window)

    def _delivered(self, stop: Event) -> bool:
        while (failures := self._producer.flush(2.0)) is None and not stop.is_set():
            log.warning("waiting for Kafka", topic=self._topic)
        if failures:
            raise KafkaError(f"Could not write to {self._topic}: {failures[0].detail}")
        return failures is not None

    def _save(self, *, last: bool) -> None:
        """The process does not outlive its loop, so only the last checkpoint has to be waited for."""
        try:
            self._reader.save(self._timeline.first_open, self._timeline.needed_from(self._beats.now), wait=last)
        except KafkaError as error:
            if not last:
                raise
            log.warning("the last checkpoint was not saved; its records will be read again", error=str(error))

    def _report(self) -> None:
        # A restart reads some posts of final windows again, and those were not late.
        if self._timeline.late and self._board.ready:
            log.warning("posts came after their window was final; see --grace", posts=self._timeline.late)
        if self._unreadable:
            log.warning("skipped messages that are not labelled records", messages=self._unreadable)
        for model in self._marker.missing - self._missing:
            log.warning("shares are uncorrected: give this model's bundle with --models or --bundle", model=model)
        self._timeline.late, self._unreadable, self._missing = 0, 0, set(self._marker.missing)


def _history(consumer: Consumer) -> Iterator[ShareWindow]:
    """The windows that were published last, so that a restart does not blank the page."""
    unread = {partition: extent for partition, extent in consumer.extents().items() if extent.start < extent.end}
    consumer.assign({partition: max(start, end - _HISTORY_MESSAGES) for partition, (start, end) in unread.items()})
    deadline = time.monotonic() + REQUEST_SECONDS
    while unread and time.monotonic() < deadline:
        for value in consumer.poll(_HISTORY_MESSAGES, 0.1).values:
            with suppress(ValueError):
                yield msgspec.json.decode(value or b"", type=ShareWindow)
        positions = consumer.positions()
        unread = {partition: at for partition, at in unread.items() if positions.get(partition, 0) < at.end}
    consumer.close()
