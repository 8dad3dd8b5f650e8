"""The interface's producer."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import repeat
from math import inf
from time import monotonic
from typing import Any

from kafka import KafkaProducer, errors

from tweetcatd.kafka.interface import NOW, REQUEST_SECONDS, TRANSACTION_SECONDS, Failure, Headers, KafkaError, Offsets
from tweetcatd.kafka.kafka_python.consumer import named_offsets
from tweetcatd.kafka.kafka_python.errors import cause, translated
from tweetcatd.threads import in_thread

_TOO_LATE = errors.KafkaTimeoutError("not acknowledged within the time-out of its transaction")


class Producer:
    def __init__(self, producer: KafkaProducer) -> None:
        self._producer = producer
        self._sent: list[tuple[Any, str, bytes | None, bytes | None]] = []
        self._failures: list[Failure] = []
        self._transactional = False
        self._give_up_at = inf
        self.spoiled = False

    def send(
        self,
        topic: str,
        values: Sequence[bytes | None],
        keys: Sequence[bytes | str | None],
        timestamps: Sequence[int] | None = None,
        headers: Sequence[Headers | None] | None = None,
    ) -> None:
        # By then the broker has aborted the transaction. kafka-python would wait two minutes for a dead broker.
        self._give_up_at = monotonic() + TRANSACTION_SECONDS if self._transactional else inf
        send, sent, unreachable = self._producer.send, self._sent, None
        for value, name, stamp, pairs in zip(values, keys, timestamps or repeat(NOW), headers or repeat(None)):  # noqa: B905
            key = name.encode() if isinstance(name, str) else name
            try:
                # Each would wait for the missing topic or broker as long as the first did.
                if unreachable:
                    raise unreachable.with_traceback(None)
                # kafka-python can read a header without a value, but not write one.
                complete = [(header, text or b"") for header, text in pairs] if pairs else None
                sent.append((send(topic, value, key, complete, None, stamp or None), topic, key, value))
            except (errors.KafkaError, ValueError) as error:
                self._failures.append(Failure(topic, key, value, cause(error), str(error)))
                unreachable = error if isinstance(error, errors.KafkaTimeoutError) else None

    def flush(self, timeout: float) -> list[Failure] | None:
        deadline = monotonic() + timeout
        # Its own `flush` ends early, with an error, when it splits a request that was too large.
        while not all(future.is_done for future, _, _, _ in self._sent) and monotonic() < self._give_up_at:
            if (left := deadline - monotonic()) <= 0:
                return None
            with suppress(errors.KafkaError):
                self._producer.flush(left)
        failures = self._failures + [
            Failure(topic, key, value, cause(error), str(error))
            for future, topic, key, value in self._sent
            if (error := future.exception if future.is_done else _TOO_LATE)
        ]
        self._sent, self._failures = [], []
        self.spoiled |= bool(failures)
        return failures

    def begin(self) -> None:
        with translated("begin a transaction"):
            if not self._transactional:
                self._producer.init_transactions()
                self._transactional = True
            self._producer.begin_transaction()

    def commit(self, topic: str, offsets: Offsets, membership: object) -> None:
        def commit() -> None:
            self._producer.send_offsets_to_transaction(named_offsets(topic, offsets), membership)
            self._producer.commit_transaction()

        _within(REQUEST_SECONDS, "commit a transaction", commit)

    def close(self) -> None:
        if self._transactional:
            self._transactional = False
            with suppress(KafkaError):
                _within(1.0, "abort a transaction", self._producer.abort_transaction)
        # Its own `close` starts with a flush, and gives up there if the broker is down.
        self._producer._sender.force_close()
        with suppress(errors.KafkaError):
            self._producer.close(1.0)


def _within(seconds: float, action: str, request: Callable[[], None]) -> None:
    """kafka-python's transactional calls take no timeout, and wait for ever if the broker is down."""
    answer = in_thread(action, request)
    with translated(action):
        try:
            answer.result(seconds)
        except TimeoutError:
            raise errors.KafkaTimeoutError(f"no answer in {seconds:.0f} s") from None
