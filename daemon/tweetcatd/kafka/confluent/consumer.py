"""The interface's consumer."""

import struct
from collections.abc import Collection
from operator import itemgetter
from typing import Any

import confluent_kafka as rdkafka
import structlog
from confluent_kafka import KafkaError as Code
from confluent_kafka import KafkaException, Message, TopicPartition

from tweetcatd.kafka.confluent.errors import translated
from tweetcatd.kafka.interface import (
    REQUEST_SECONDS,
    Commit,
    Extent,
    KafkaError,
    Messages,
    Offsets,
    Rebalances,
)

log = structlog.get_logger()


class Consumer:
    def __init__(self, consumer: rdkafka.Consumer, topic: str) -> None:
        self._consumer = consumer
        self._topic = topic
        self._unannounced: Rebalances | None = None

    def join(self, rebalances: Rebalances) -> None:
        def assigned(_: object, partitions: list[TopicPartition]) -> None:
            self._unannounced = None
            rebalances.assigned([each.partition for each in partitions])

        def revoked(_: object, partitions: list[TopicPartition]) -> None:
            rebalances.revoked([each.partition for each in partitions])

        def lost(_: object, partitions: list[TopicPartition]) -> None:
            self._unannounced = rebalances
            rebalances.lost([each.partition for each in partitions])

        self._unannounced = rebalances
        self._consumer.subscribe([self._topic], assigned, revoked, lost)

    def assign(self, offsets: Offsets) -> None:
        self._consumer.assign(self._at(offsets))

    def poll(self, limit: int, timeout: float) -> Messages:
        # `consume` with a timeout would wait for the whole batch.
        with translated("read"):
            read: list[Any] = self._consumer.consume(limit, 0) or self._consumer.consume(1, timeout)
        # Under Kafka 4's protocol, a spare member joins without a callback.
        if self._unannounced and self._member_token():
            self._unannounced.assigned([])
            self._unannounced = None
        if errors := [error for error in map(Message.error, read) if error is not None]:
            self._report(errors)
            read = [message for message in read if message.error() is None]
        message: Any = Message
        return Messages(
            list(map(message.value, read)),
            list(map(message.key, read)),
            list(map(message.partition, read)),
            list(map(message.offset, read)),
            list(map(itemgetter(1), map(message.timestamp, read))),
            list(map(message.headers, read)),
        )

    def pause(self, partitions: Collection[int]) -> None:
        self._consumer.pause(self._named(partitions))

    def resume(self, partitions: Collection[int]) -> None:
        self._consumer.resume(self._named(partitions))

    def seek(self, offsets: Offsets) -> None:
        with translated("seek"):
            for position in self._at(offsets):
                self._consumer.seek(position)

    def positions(self) -> dict[int, int]:
        positions = self._consumer.position(self._consumer.assignment())
        return {each.partition: each.offset for each in positions if each.offset >= 0}

    def extents(self) -> dict[int, Extent]:
        with translated("list the offsets"):
            topic = self._consumer.list_topics(self._topic, REQUEST_SECONDS).topics[self._topic]
            if topic.error:
                raise KafkaException(topic.error)
            starts, ends = (
                self._consumer.offsets_for_times(self._at(dict.fromkeys(topic.partitions, edge)), REQUEST_SECONDS)
                for edge in (rdkafka.OFFSET_BEGINNING, rdkafka.OFFSET_END)
            )
            _raise_first(starts + ends)
        return {start.partition: Extent(start.offset, end.offset) for start, end in zip(starts, ends, strict=True)}

    def committed(self, partitions: Collection[int]) -> dict[int, Commit]:
        with translated("fetch the group's offsets"):
            commits = self._consumer.committed(self._named(partitions), REQUEST_SECONDS)
            _raise_first(commits)
        return {each.partition: Commit(each.offset, each.metadata or "") for each in commits if each.offset >= 0}

    def commit(self, offsets: Offsets, *, metadata: str = "", wait: bool = True) -> None:
        commits = [TopicPartition(self._topic, partition, offset, metadata) for partition, offset in offsets.items()]
        with translated("commit offsets"):
            if wait:
                _raise_first(self._consumer.commit(offsets=commits, asynchronous=False))
            else:
                self._consumer.commit(offsets=commits)

    def membership(self) -> object:
        # The broker would not check the token of one that is no member, and so would not fence it.
        if not (token := self._member_token()):
            raise KafkaError("This replica is no longer a member of its group.")
        return token

    def close(self) -> None:
        self._consumer.close()

    def _member_token(self) -> bytes | None:
        token: Any = self._consumer.consumer_group_metadata()
        # Nothing else tells the generation. It follows the token's version, "CGMDv2:".
        (generation,) = struct.unpack_from("=i", token, token.index(b":") + 1)
        return token if generation > 0 and self._consumer.memberid() else None

    def _named(self, partitions: Collection[int]) -> list[TopicPartition]:
        return [TopicPartition(self._topic, partition) for partition in partitions]

    def _at(self, offsets: Offsets) -> list[TopicPartition]:
        return [TopicPartition(self._topic, partition, offset) for partition, offset in offsets.items()]

    def _report(self, errors: list[Code]) -> None:
        for error in errors:
            if error.fatal() or error.code() in (Code._FATAL, Code.INVALID_SESSION_TIMEOUT):
                raise KafkaError(f"Cannot go on reading {self._topic}: {error.str()}")
            log.warning("cannot read the input", topic=self._topic, error=error.str())


def _raise_first(answers: list[TopicPartition]) -> None:
    for answer in answers:
        if answer.error is not None:
            raise KafkaException(answer.error)
