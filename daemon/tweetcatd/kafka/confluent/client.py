"""Makes confluent-kafka's clients."""

import logging
from collections.abc import Callable, Collection, Mapping
from typing import Any

import confluent_kafka as rdkafka
import structlog
from confluent_kafka import KafkaError as Code
from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient

from tweetcat.errors import TweetcatError
from tweetcatd.kafka.confluent.consumer import Consumer
from tweetcatd.kafka.confluent.producer import Producer
from tweetcatd.kafka.interface import (
    LARGEST_MESSAGE,
    REQUEST_SECONDS,
    TRANSACTION_SECONDS,
    Access,
    unreachable,
)
from tweetcatd.kafka.properties import Role, for_role

log = structlog.get_logger()

COMMON = {
    "client.id": "tweetcat",
    "allow.auto.create.topics": False,
    "socket.nagle.disable": True,
    "reconnect.backoff.max.ms": 2000,
}
CONSUMER = {
    "enable.auto.commit": False,
    "enable.auto.offset.store": False,
    "auto.offset.reset": "earliest",
    "isolation.level": "read_committed",
    # These bound the memory that a backlog takes. A full queue is looked at again soon, not after a second.
    "queued.min.messages": 10_000,
    "queued.max.messages.kbytes": 12_288,
    "fetch.max.bytes": 2 << 20,
    "fetch.queue.backoff.ms": 10,
}
PRODUCER = {
    "enable.idempotence": True,
    "partitioner": "murmur2_random",
    "delivery.report.only.error": True,
    # Every batch ends in a flush, which sends at once. Until then, lingering makes for fewer and larger requests.
    "linger.ms": 50,
    "message.max.bytes": LARGEST_MESSAGE,
    "queue.buffering.max.messages": 0,
    "queue.buffering.max.kbytes": 2**31 - 1,
}
_HALF_REQUEST = REQUEST_SECONDS / 2
_MISSING = Access(0, None)
_VERDICTS = {
    Code.TOPIC_AUTHORIZATION_FAILED: Access(0, frozenset()),
    Code.UNKNOWN_TOPIC_OR_PART: _MISSING,
    Code.TOPIC_EXCEPTION: _MISSING,
}


class Client:
    def __init__(self, servers: str, properties: Mapping[str, str]) -> None:
        self._servers = servers
        self._properties = properties

    def consumer(self, topic: str, group: str) -> Consumer:
        settings: dict[str, Any] = {**CONSUMER, "group.id": group, "on_commit": _log_failed_commit}
        # Under Kafka 4's protocol the broker assigns the partitions, and librdkafka refuses a strategy.
        if for_role(self._properties, "consumer").get("group.protocol") != "consumer":
            settings["partition.assignment.strategy"] = "cooperative-sticky"
        return Consumer(self._make(rdkafka.Consumer, "consumer", settings), topic)

    def producer(self, transactional_id: str | None = None) -> Producer:
        settings: dict[str, Any] = {"message.timeout.ms": 0}
        if transactional_id:
            settings = {"transactional.id": transactional_id, "transaction.timeout.ms": TRANSACTION_SECONDS * 1000}
        return Producer(lambda report: self._make(rdkafka.Producer, "producer", PRODUCER | settings | report))

    def describe(self, topics: Collection[str]) -> dict[str, Access]:
        errors: list[Code] = []
        admin = self._make(AdminClient, None, {"error_cb": errors.append, "log_level": 0})
        asked = rdkafka.TopicCollection(list(topics))
        answers = admin.describe_topics(asked, include_authorized_operations=True, request_timeout=_HALF_REQUEST)
        found = {}
        for topic, answer in answers.items():
            while not answer.done() and not any(error.code() == Code._AUTHENTICATION for error in errors):
                admin.poll(0.005)
            access = _access(admin, topic, answer) if answer.done() else None
            if access is None:
                reasons = [error.str() for error in errors if error.code() != Code._ALL_BROKERS_DOWN]
                raise unreachable(self._servers, reasons[-1] if reasons else "timed out")
            if access is not _MISSING:
                found[topic] = access
        return found

    def group_operations(self, group: str) -> frozenset[str] | None:
        admin = self._make(AdminClient, None, {"log_level": 0})
        answers = admin.describe_consumer_groups(
            [group], include_authorized_operations=True, request_timeout=REQUEST_SECONDS
        )
        return None if answers[group].exception() else _names(answers[group].result().authorized_operations)

    def _make(self, kind: Callable[[dict[str, Any]], Any], role: Role | None, settings: Mapping[str, Any]) -> Any:
        common = COMMON | {"bootstrap.servers": self._servers, "logger": logging.getLogger("librdkafka")}
        try:
            return kind({**common, **settings, **for_role(self._properties, role)})
        except KafkaException as error:
            raise TweetcatError(f"Check the -X properties and TLS files. {error.args[0].str()}") from None


def _access(admin: AdminClient, topic: str, answer: Any) -> Access | None:
    """None if no broker answers."""
    if not answer.exception():
        return Access(len(answer.result().partitions), _names(answer.result().authorized_operations))
    error = answer.exception().args[0]
    if error.code() not in _VERDICTS:
        # That question goes to one broker, which may be the only one that is down. Any can answer this plainer one.
        try:
            listed = admin.list_topics(topic, _HALF_REQUEST).topics[topic]
        except KafkaException:
            return None
        error = listed.error
        if error is None or error.code() not in _VERDICTS:
            return Access(len(listed.partitions), None)
    return _VERDICTS[error.code()]


def _names(operations: list[Any] | None) -> frozenset[str] | None:
    return frozenset(operation.name for operation in operations) if operations else None


def _log_failed_commit(error: Code | None, _: object) -> None:
    if error is not None:
        log.warning("commit failed", error=error.str())
