"""The interface on confluent-kafka, which wraps librdkafka."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import repeat
from operator import itemgetter, length_hint
from typing import Any

import confluent_kafka as rdkafka
import structlog
from confluent_kafka import KafkaError as Code
from confluent_kafka import KafkaException, Message, TopicPartition
from confluent_kafka.admin import AdminClient

from tweetcat.errors import TweetcatError
from tweetcatd.kafka.interface import (
    NOW,
    REQUEST_SECONDS,
    TRANSACTION_SECONDS,
    Access,
    Cause,
    Commit,
    Extent,
    Failure,
    Headers,
    KafkaError,
    Messages,
    Offsets,
    Rebalances,
    unreachable,
)
from tweetcatd.kafka.properties import Role, for_role

log = structlog.get_logger()

_COMMON = {
    "client.id": "tweetcat",
    "allow.auto.create.topics": False,
    "socket.nagle.disable": True,
    "reconnect.backoff.max.ms": 2000,
}
_CONSUMER = {
    "enable.auto.commit": False,
    "enable.auto.offset.store": False,
    "auto.offset.reset": "earliest",
    "isolation.level": "read_committed",
    # These bound the memory that a backlog takes. A full queue is looked at again soon, not after a second.
    "queued.min.messages": 20_000,
    "queued.max.messages.kbytes": 16_384,
    "fetch.max.bytes": 4 << 20,
    "fetch.queue.backoff.ms": 10,
}
_PRODUCER = {
    "enable.idempotence": True,
    "partitioner": "murmur2_random",
    "delivery.report.only.error": True,
    # Every batch ends in a flush, which sends at once. Until then, lingering makes for fewer and larger requests.
    "linger.ms": 50,
    "queue.buffering.max.messages": 0,
    "queue.buffering.max.kbytes": 2**31 - 1,
}
_CAUSES = {
    Code.MSG_SIZE_TOO_LARGE: Cause.TOO_LARGE,
    Code.RECORD_LIST_TOO_LARGE: Cause.TOO_LARGE,
    Code.INVALID_TIMESTAMP: Cause.TIMESTAMP,
    Code.INVALID_RECORD: Cause.INVALID,
    Code._INVALID_DIFFERENT_RECORD: Cause.INVALID,
}


class Client:
    def __init__(self, servers: str, properties: Mapping[str, str]) -> None:
        self._servers = servers
        self._properties = properties

    def consumer(self, topic: str, group: str) -> "Consumer":
        settings: dict[str, Any] = {**_CONSUMER, "group.id": group, "on_commit": _log_failed_commit}
        # Under Kafka 4's protocol the broker assigns the partitions, and librdkafka refuses a strategy.
        if for_role(self._properties, "consumer").get("group.protocol") != "consumer":
            settings["partition.assignment.strategy"] = "cooperative-sticky"
        return Consumer(self._make(rdkafka.Consumer, "consumer", settings), topic)

    def producer(self, transactional_id: str | None = None) -> "Producer":
        settings: dict[str, Any] = {"message.timeout.ms": 0}
        if transactional_id:
            settings = {"transactional.id": transactional_id, "transaction.timeout.ms": TRANSACTION_SECONDS * 1000}
        return Producer(lambda report: self._make(rdkafka.Producer, "producer", _PRODUCER | settings | report))

    def describe(self, topics: Collection[str]) -> dict[str, Access]:
        errors: list[Code] = []
        admin = self._make(AdminClient, None, {"error_cb": errors.append, "log_level": 0})
        answers = admin.describe_topics(
            rdkafka.TopicCollection(list(topics)), include_authorized_operations=True, request_timeout=REQUEST_SECONDS
        )
        found = {}
        for topic, answer in answers.items():
            while not answer.done() and not any(error.code() == Code._AUTHENTICATION for error in errors):
                admin.poll(0.005)
            code = Code._TIMED_OUT if not answer.done() else answer.exception() and answer.exception().args[0].code()
            if code is None:
                found[topic] = Access(len(answer.result().partitions), _names(answer.result().authorized_operations))
            elif code == Code.TOPIC_AUTHORIZATION_FAILED:
                found[topic] = Access(0, frozenset())
            elif code not in (Code.UNKNOWN_TOPIC_OR_PART, Code.TOPIC_EXCEPTION):
                reasons = [error.str() for error in errors if error.code() != Code._ALL_BROKERS_DOWN]
                raise unreachable(self._servers, reasons[-1] if reasons else "timed out")
        return found

    def group_operations(self, group: str) -> frozenset[str] | None:
        admin = self._make(AdminClient, None, {"log_level": 0})
        answers = admin.describe_consumer_groups(
            [group], include_authorized_operations=True, request_timeout=REQUEST_SECONDS
        )
        return None if answers[group].exception() else _names(answers[group].result().authorized_operations)

    def _make(self, kind: Callable[[dict[str, Any]], Any], role: Role | None, settings: Mapping[str, Any]) -> Any:
        common = _COMMON | {"bootstrap.servers": self._servers, "logger": logging.getLogger("librdkafka")}
        try:
            return kind({**common, **settings, **for_role(self._properties, role)})
        except KafkaException as error:
            raise TweetcatError(f"Check the -X properties and TLS files. {error.args[0].str()}") from None


class Consumer:
    def __init__(self, consumer: rdkafka.Consumer, topic: str) -> None:
        self._consumer = consumer
        self._topic = topic

    def join(self, rebalances: Rebalances) -> None:
        def numbers_to(callback: Callable[[list[int]], None]) -> Callable[[Any, list[TopicPartition]], None]:
            return lambda _, partitions: callback([each.partition for each in partitions])

        self._consumer.subscribe(
            [self._topic], numbers_to(rebalances.assigned), numbers_to(rebalances.revoked), numbers_to(rebalances.lost)
        )

    def assign(self, offsets: Offsets) -> None:
        self._consumer.assign(self._at(offsets))

    def poll(self, limit: int, timeout: float) -> Messages:
        # `consume` with a timeout would wait for the whole batch.
        with _translated("read"):
            read: list[Any] = self._consumer.consume(limit, 0) or self._consumer.consume(1, timeout)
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
        with _translated("seek"):
            for position in self._at(offsets):
                self._consumer.seek(position)

    def positions(self) -> dict[int, int]:
        positions = self._consumer.position(self._consumer.assignment())
        return {each.partition: each.offset for each in positions if each.offset >= 0}

    def extents(self) -> dict[int, Extent]:
        with _translated("list the offsets"):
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
        with _translated("fetch the group's offsets"):
            commits = self._consumer.committed(self._named(partitions), REQUEST_SECONDS)
            _raise_first(commits)
        return {each.partition: Commit(each.offset, each.metadata or "") for each in commits if each.offset >= 0}

    def commit(self, offsets: Offsets, *, metadata: str = "", wait: bool = True) -> None:
        commits = [TopicPartition(self._topic, partition, offset, metadata) for partition, offset in offsets.items()]
        with _translated("commit offsets"):
            if wait:
                _raise_first(self._consumer.commit(offsets=commits, asynchronous=False))
            else:
                self._consumer.commit(offsets=commits)

    def membership(self) -> object:
        token = self._consumer.consumer_group_metadata()
        # The broker would not check a token without a member's id, and so would not fence this member.
        if not self._consumer.memberid():
            raise KafkaError("This replica is no longer a member of its group.")
        return token

    def close(self) -> None:
        self._consumer.close()

    def _named(self, partitions: Collection[int]) -> list[TopicPartition]:
        return [TopicPartition(self._topic, partition) for partition in partitions]

    def _at(self, offsets: Offsets) -> list[TopicPartition]:
        return [TopicPartition(self._topic, partition, offset) for partition, offset in offsets.items()]

    def _report(self, errors: list[Code]) -> None:
        for error in errors:
            if error.fatal() or error.code() == Code._FATAL:
                raise KafkaError(f"Cannot go on reading {self._topic}: {error.str()}")
            log.warning("cannot read the input", topic=self._topic, error=error.str())


class Producer:
    def __init__(self, make: Callable[[dict[str, Any]], rdkafka.Producer]) -> None:
        failures: list[Failure] = []

        def failed(error: Code, message: Any) -> None:
            failures.append(_failure(message.topic(), message.key(), message.value(), error))

        self._failures = failures
        self._producer = make({"on_delivery": failed})
        self._transactional = False
        self.spoiled = False

    def send(
        self,
        topic: str,
        values: Sequence[bytes | None],
        keys: Sequence[bytes | str | None],
        timestamps: Sequence[int] | None = None,
        headers: Sequence[Headers | None] | None = None,
    ) -> None:
        produce: Any = self._producer.produce
        unsent = iter(values)
        any_partition, no_callback = repeat(-1), repeat(None)
        columns = (keys, any_partition, no_callback, no_callback, timestamps or repeat(NOW), headers or repeat(None))
        calls = map(produce, repeat(topic), unsent, *columns)
        while length_hint(unsent):
            try:
                deque(calls, maxlen=0)
            except (KafkaException, BufferError) as error:
                row = len(values) - length_hint(unsent) - 1
                code = error.args[0] if isinstance(error, KafkaException) else Code(Code._QUEUE_FULL)
                self._failures.append(_failure(topic, keys[row], values[row], code))

    def flush(self, timeout: float) -> list[Failure] | None:
        if self._producer.flush(timeout):
            return None
        failures, self._failures[:] = self._failures[:], []
        self.spoiled |= any(self._transactional or failure.cause is Cause.OUTPUT for failure in failures)
        return failures

    def begin(self) -> None:
        with _translated("begin a transaction"):
            if not self._transactional:
                self._producer.init_transactions(REQUEST_SECONDS)
                self._transactional = True
            self._producer.begin_transaction()

    def commit(self, topic: str, offsets: Offsets, membership: object) -> None:
        positions = [TopicPartition(topic, partition, offset) for partition, offset in offsets.items()]
        with _translated("commit a transaction"):
            self._producer.send_offsets_to_transaction(positions, membership, REQUEST_SECONDS)
            self._producer.commit_transaction(REQUEST_SECONDS)

    def close(self) -> None:
        with suppress(KafkaException):
            self._producer.purge()
            self._producer.flush(0)
            if self._transactional:
                self._producer.abort_transaction(1.0)


def _names(operations: list[Any] | None) -> frozenset[str] | None:
    return frozenset(operation.name for operation in operations) if operations else None


def _failure(topic: str, key: bytes | str | None, value: bytes | None, error: Code) -> Failure:
    cause = _CAUSES.get(error.code(), Cause.OUTPUT)
    return Failure(topic, key.encode() if isinstance(key, str) else key, value, cause, error.str())


def _log_failed_commit(error: Code | None, _: object) -> None:
    if error is not None:
        log.warning("commit failed", error=error.str())


def _raise_first(answers: list[TopicPartition]) -> None:
    for answer in answers:
        if answer.error is not None:
            raise KafkaException(answer.error)


@contextmanager
def _translated(action: str) -> Iterator[None]:
    try:
        yield
    except KafkaException as error:
        raise KafkaError(f"Could not {action}: {error.args[0].str()}") from None
