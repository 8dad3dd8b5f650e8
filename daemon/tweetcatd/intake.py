"""The input: which partitions this replica owns, what it has read of them, and how far it may commit."""

import time
from collections import deque
from collections.abc import Collection
from typing import NamedTuple

import structlog

from tweetcatd.kafka.interface import Consumer, KafkaError, Messages
from tweetcatd.metrics import Metrics

log = structlog.get_logger()

_POLL_SECONDS = 0.1


class Gap(NamedTuple):
    """Offsets that held no message: expired, compacted away, or used up by a transaction."""

    partition: int
    start: int
    end: int


class Intake:
    """Keeps a batch in hand until `advance` says that it was delivered. Only then can its offsets be committed."""

    def __init__(self, consumer: Consumer, metrics: Metrics) -> None:
        self.consumer = consumer
        self.batch = Messages()
        self.owned: frozenset[int] = frozenset()
        self.delivered: dict[int, int] = {}
        self.gaps: deque[Gap] = deque(maxlen=100_000)
        self.joined = False
        self.held = False
        self.last_turn = time.monotonic()
        self._metrics = metrics
        self._uncommitted: set[int] = set()
        self._waiting: list[Messages] = []
        self._paused: set[int] = set()

    def take(self, limit: int) -> Messages:
        """The next batch; or, if the last was not delivered, as much of it as this replica still owns."""
        if not self.batch and self._waiting:
            self.batch = self._waiting.pop(0)
        elif not self.batch:
            self._resume()
            self.batch = self._poll(limit)
        return self.batch

    def hold(self) -> None:
        """Stay in the group without reading on. Each partition yields one message, kept for later, and is paused."""
        if not self.held:
            self.held = True
            self._metrics.paused.set(1)
        if messages := self._poll(1):
            self._waiting.append(messages)
            self._paused.update(messages.partitions)
            self.consumer.pause(messages.partitions)

    def offsets(self) -> dict[int, int]:
        """Where the batch in hand ends. With none, where the partitions that moved past a transaction's marker do."""
        if self.batch or self._waiting:
            return self.batch.next_offsets()
        positions = self.consumer.positions().items()
        return {partition: offset for partition, offset in positions if offset > self.delivered.get(partition, offset)}

    def advance(self, offsets: dict[int, int], *, committed: bool = False) -> None:
        """The batch in hand, which ends at `offsets`, was delivered."""
        self._note_gaps(offsets)
        self.delivered.update(offsets)
        if not committed:
            self._uncommitted.update(offsets)
        self.batch = Messages()

    def commit(self, partitions: Collection[int], *, wait: bool) -> bool:
        """False if it failed. One that does not wait may fail unseen, so the next names the same partitions again."""
        if offsets := {partition: self.delivered[partition] for partition in self._uncommitted & {*partitions}}:
            try:
                self.consumer.commit(offsets, wait=wait)
            except KafkaError as error:
                log.warning("commit failed", error=str(error))
                return False
            if wait:
                self._uncommitted -= offsets.keys()
        return True

    def drop_committed(self) -> None:
        """Let go of the batch in hand if the transaction that seemed to fail did go through."""
        offsets = self.batch.next_offsets()
        commits = self.consumer.committed(offsets)
        if any(commit.offset >= offsets[partition] for partition, commit in commits.items()):
            self.delivered.update(offsets)
            self.batch = Messages()

    def assigned(self, partitions: Collection[int]) -> None:
        if partitions or not self.joined:
            self._own(self.owned | {*partitions}, "assigned", partitions)
        self.joined = True

    def revoked(self, partitions: Collection[int]) -> None:
        self.commit(partitions, wait=True)
        self._release(partitions, "revoked")

    def lost(self, partitions: Collection[int]) -> None:
        self.joined = False
        self._release(partitions, "lost")

    def _release(self, partitions: Collection[int], event: str) -> None:
        """Forget them wholly, so that an acknowledgement that comes late commits nothing of theirs."""
        self._own(self.owned - {*partitions}, event, partitions)
        self.batch, *self._waiting = (_only(each, self.owned) for each in [self.batch, *self._waiting])
        self.delivered = {partition: offset for partition, offset in self.delivered.items() if partition in self.owned}
        self._uncommitted &= self.owned
        # A pause would outlast the assignment, and hold the partition if it ever came back.
        self.consumer.resume(self._paused - self.owned)
        self._paused &= self.owned

    def _own(self, owned: frozenset[int], event: str, changed: Collection[int]) -> None:
        self.owned = owned
        self._metrics.partitions.set(len(owned))
        self._metrics.rebalances.labels(event).inc()
        log.info(f"partitions {event}", partitions=sorted(changed), owned=sorted(owned))

    def _poll(self, limit: int) -> Messages:
        self.last_turn = time.monotonic()
        self._metrics.last_loop.set_to_current_time()
        before = self.owned
        messages = self.consumer.poll(limit, _POLL_SECONDS)
        if messages:
            self._metrics.last_record.set_to_current_time()
        if self.owned is not before:
            messages = _only(messages, self.owned)
        if len(self.delivered) < len(self.owned):
            for partition in set(messages.partitions) - self.delivered.keys():
                messages = self._start(partition, messages)
        return messages

    def _start(self, partition: int, messages: Messages) -> Messages:
        """Check a partition's first message against where its last owner stopped.

        librdkafka can tire of waiting for a crashed owner's transaction to end, and then starts from the beginning.
        """
        first = messages.offsets[messages.partitions.index(partition)]
        try:
            commit = self.consumer.committed([partition]).get(partition)
            start = commit.offset if commit else first
            if first < start and self.consumer.extents()[partition].end < start:
                start = first  # The log was cut short, so whatever it holds now is new.
        except KafkaError as error:
            log.warning("cannot tell where to start", partition=partition, first=first, error=str(error))
            start = first
        else:
            self.delivered[partition] = start
            if start <= first:
                return messages
            log.warning("skipping what was delivered already", partition=partition, first=first, start=start)
        self.consumer.seek({partition: start})
        return _only(messages, self.owned - {partition})

    def _note_gaps(self, ends: dict[int, int]) -> None:
        expected = {partition: self.delivered[partition] for partition in ends}
        if sum(ends.values()) - sum(expected.values()) == len(self.batch):
            return
        for partition, offset in [*zip(self.batch.partitions, self.batch.offsets, strict=True), *ends.items()]:
            if offset > expected[partition]:
                self.gaps.append(Gap(partition, expected[partition], offset))
            expected[partition] = offset + 1

    def _resume(self) -> None:
        if self.held:
            self.consumer.resume(self._paused)
            self._paused.clear()
            self.held = False
            self._metrics.paused.set(0)


def _only(messages: Messages, partitions: Collection[int]) -> Messages:
    return messages.select([row for row, partition in enumerate(messages.partitions) if partition in partitions])
