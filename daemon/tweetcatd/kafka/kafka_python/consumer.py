"""The interface's consumer."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import chain
from typing import Any

import structlog
from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition, errors
from kafka.consumer.fetcher import ConsumerRecord
from kafka.consumer.subscription_state import AsyncConsumerRebalanceListener
from kafka.structs import MemberState

from tweetcatd.kafka.interface import REQUEST_SECONDS, Commit, Extent, KafkaError, Messages, Offsets, Rebalances
from tweetcatd.kafka.kafka_python.errors import translated
from tweetcatd.kafka.kafka_python.joining import finish_joins

log = structlog.get_logger()

_REQUEST_MS = REQUEST_SECONDS * 1000


class Listener(AsyncConsumerRebalanceListener):  # type: ignore[misc]
    """Runs on kafka-python's network thread, while `poll` or `close` waits. A commit must not block that thread."""

    def __init__(self, rebalances: Rebalances) -> None:
        self.rebalances = rebalances
        self.commits: list[Any] | None = None
        """During a callback, the commits that it made."""
        self.member = ""

    async def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        await self._call(self.rebalances.assigned, assigned)

    async def on_partitions_revoked(self, revoked: Collection[TopicPartition]) -> None:
        await self._call(self.rebalances.revoked, revoked)

    async def on_partitions_lost(self, lost: Collection[TopicPartition]) -> None:
        self.member = ""
        await self._call(self.rebalances.lost, lost)

    async def _call(self, callback: Callable[[list[int]], None], partitions: Collection[TopicPartition]) -> None:
        commits: list[Any] = []
        self.commits = commits
        try:
            callback([each.partition for each in partitions])
        finally:
            self.commits = None
        for commit in commits:
            with suppress(errors.KafkaError):  # It is logged as any other that does not wait.
                await commit


class Consumer:
    def __init__(self, consumer: KafkaConsumer, topic: str) -> None:
        finish_joins(consumer)
        self._consumer = consumer
        self._topic = topic
        self._listener: Listener | None = None

    def join(self, rebalances: Rebalances) -> None:
        self._listener = Listener(rebalances)
        self._consumer.subscribe([self._topic], listener=self._listener)

    def assign(self, offsets: Offsets) -> None:
        self._consumer.assign(self._named(offsets))
        self.seek(offsets)

    def poll(self, limit: int, timeout: float) -> Messages:
        try:
            read = self._consumer.poll(timeout * 1000, limit)
        except (errors.FencedInstanceIdError, errors.InvalidSessionTimeoutError) as error:
            raise KafkaError(f"Cannot go on reading {self._topic}: {error}") from None
        except errors.KafkaError as error:
            log.warning("cannot read the input", topic=self._topic, error=str(error))
            time.sleep(1)
            return Messages()
        if (self._listener and not self._same_member(self._listener)) or not read:
            return Messages()
        rows = ConsumerRecord(*map(list, zip(*chain.from_iterable(read.values()), strict=True)))
        return Messages(rows.value, rows.key, rows.partition, rows.offset, rows.timestamp, rows.headers)

    def pause(self, partitions: Collection[int]) -> None:
        self._consumer.pause(*self._consumer.assignment().intersection(self._named(partitions)))

    def resume(self, partitions: Collection[int]) -> None:
        self._consumer.resume(*self._consumer.assignment().intersection(self._named(partitions)))

    def seek(self, offsets: Offsets) -> None:
        for partition, offset in offsets.items():
            self._consumer.seek(TopicPartition(self._topic, partition), offset)

    def positions(self) -> dict[int, int]:
        positions = {}
        for each in self._consumer.assignment():
            with suppress(errors.KafkaError):
                positions[each.partition] = self._consumer.position(each, 0)
        return {partition: offset for partition, offset in positions.items() if offset is not None}

    def extents(self) -> dict[int, Extent]:
        with translated("list the offsets"):
            partitions = self._named(self._consumer.partitions_for_topic(self._topic))
            starts = self._consumer.beginning_offsets(partitions, _REQUEST_MS)
            ends = self._consumer.end_offsets(partitions, _REQUEST_MS)
        return {each.partition: Extent(starts[each], ends[each]) for each in partitions}

    def committed(self, partitions: Collection[int]) -> dict[int, Commit]:
        with translated("fetch the group's offsets"):
            commits = {each: self._consumer.committed(each, True, _REQUEST_MS) for each in self._named(partitions)}
        return {
            each.partition: Commit(at.offset, (at.metadata or "").rstrip("\0")) for each, at in commits.items() if at
        }

    def commit(self, offsets: Offsets, *, metadata: str = "", wait: bool = True) -> None:
        # confluent-kafka ends metadata with a NUL, and reads past the end of any that has none.
        commits = named_offsets(self._topic, offsets, metadata and metadata + "\0")
        with translated("commit offsets"):
            if self._listener and self._listener.commits is not None:
                self._listener.commits.append(self._consumer.commit_async(commits, _log_failed_commit))
            elif wait:
                self._consumer.commit(commits, _REQUEST_MS)
            else:
                self._consumer.commit_async(commits, _log_failed_commit)

    def membership(self) -> object:
        token = self._consumer.group_metadata()
        # The broker would not check a token without a generation, and so would not fence this member.
        if token.state != MemberState.STABLE or token.generation_id < 0:
            raise KafkaError("This replica is not a settled member of its group.")
        return token

    def close(self) -> None:
        with suppress(errors.KafkaError):
            self._consumer.close(timeout_ms=2000)

    def _same_member(self, listener: Listener) -> bool:
        """Makes the two calls that kafka-python leaves out: for a spare member, and for one evicted in mid-join."""
        token = self._consumer.group_metadata()
        if token.state != MemberState.STABLE or token.member_id == listener.member:
            return True
        if not listener.member:
            listener.member = token.member_id
            listener.rebalances.assigned([])
            return True
        # Others may have read on meanwhile, so the positions that it kept are stale.
        listener.rebalances.lost(list(self._consumer.partitions_for_topic(self._topic)))
        self._consumer.unsubscribe()
        self.join(listener.rebalances)
        return False

    def _named(self, partitions: Collection[int]) -> list[TopicPartition]:
        return [TopicPartition(self._topic, partition) for partition in partitions]


def named_offsets(topic: str, offsets: Offsets, metadata: str = "") -> dict[TopicPartition, OffsetAndMetadata]:
    return {TopicPartition(topic, number): OffsetAndMetadata(at, metadata, -1) for number, at in offsets.items()}


def _log_failed_commit(_: object, answer: object) -> None:
    if isinstance(answer, Exception):
        log.warning("commit failed", error=str(answer))
