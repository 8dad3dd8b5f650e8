"""The interface's producer."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import repeat
from operator import length_hint
from typing import Any

import confluent_kafka as rdkafka
from confluent_kafka import KafkaError as Code
from confluent_kafka import KafkaException, TopicPartition

from tweetcatd.kafka.confluent.errors import cause, translated
from tweetcatd.kafka.interface import (
    NOW,
    REQUEST_SECONDS,
    Cause,
    Failure,
    Headers,
    Offsets,
)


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
        with translated("begin a transaction"):
            if not self._transactional:
                self._producer.init_transactions(REQUEST_SECONDS)
                self._transactional = True
            self._producer.begin_transaction()

    def commit(self, topic: str, offsets: Offsets, membership: object) -> None:
        positions = [TopicPartition(topic, partition, offset) for partition, offset in offsets.items()]
        with translated("commit a transaction"):
            self._producer.send_offsets_to_transaction(positions, membership, REQUEST_SECONDS)
            self._producer.commit_transaction(REQUEST_SECONDS)

    def close(self) -> None:
        with suppress(KafkaException):
            self._producer.purge()
            self._producer.flush(0)
            if self._transactional:
                self._producer.abort_transaction(1.0)


def _failure(topic: str, key: bytes | str | None, value: bytes | None, error: Code) -> Failure:
    return Failure(topic, key.encode() if isinstance(key, str) else key, value, cause(error), error.str())
