"""The output: sends a batch and insists until the broker has acknowledged all of it."""

import time
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter

import structlog

from tweetcatd.batch import Batch
from tweetcatd.kafka.interface import Client, Failure, KafkaError, Offsets
from tweetcatd.letters import Letter
from tweetcatd.metrics import Metrics
from tweetcatd.refusals import Resend

log = structlog.get_logger()

_PATIENCE_SECONDS = 4.0
_RETRY_SECONDS = 2.0


class Outlet:
    """`hold` is called again and again while the output is slow or down. It may raise to end the wait."""

    def __init__(
        self, client: Client, metrics: Metrics, hold: Callable[[], None], transactional_id: str | None = None
    ) -> None:
        self._client = client
        self._metrics = metrics
        self._hold = hold
        self._transactional_id = transactional_id
        self._producer = client.producer(transactional_id)

    def deliver(self, batch: Batch) -> list[bytes]:
        """Returns the records that the broker refused for good, for which dead letters went instead."""
        with self._metrics.stages.time("produce"):
            for chunk in batch.chunks():
                self._producer.send(batch.route.output, *chunk)
            self._send(batch.dead_letters)
        with self._metrics.stages.time("acknowledge"):
            failures = self._flush()
        return self._resend(batch, failures) if failures else []

    def open(self) -> None:
        """Begin the first transaction. A kafka-python producer that fails to may go on asking a dead broker."""
        try:
            self._producer.begin()
        except KafkaError as error:
            log.error("waiting for Kafka", error=str(error))
            self.insist(self._replace_producer)

    def begin(self) -> None:
        self._producer.begin()

    def commit(self, topic: str, offsets: Offsets, membership: object) -> None:
        self._producer.commit(topic, offsets, membership)

    def restart(self) -> None:
        """Replace the producer, which some errors leave unusable. This aborts its transaction and begins another."""
        if self._transactional_id:
            self._metrics.transactions.labels("aborted").inc()
        self.insist(self._replace_producer)

    def insist(self, request: Callable[[], object]) -> None:
        while True:
            try:
                request()
                return
            except KafkaError as error:
                log.error("waiting for Kafka", error=str(error))
                self._back_off()

    def close(self) -> None:
        self._producer.close()

    def _replace_producer(self) -> None:
        self._producer.close()
        self._producer = self._client.producer(self._transactional_id)
        if self._transactional_id:
            self._producer.begin()

    def _resend(self, batch: Batch, failures: list[Failure]) -> list[bytes]:
        resend = Resend(batch)
        while True:
            if failures:
                self._recover(resend, failures)
            if not (letters := resend.next_letters()):
                return resend.refused
            self._send(letters)
            failures = self._flush()

    def _recover(self, resend: Resend, failures: list[Failure]) -> None:
        if fault := resend.mend(failures):
            self._metrics.delivery_failures.inc(len(failures))
            log.error(
                "cannot write, so the input waits and nothing is committed", topic=fault.topic, error=fault.detail
            )
            self._back_off()
        else:
            self._hold()
        if self._producer.spoiled:
            self.restart()
            if self._transactional_id:
                resend.start_over()

    def _send(self, letters: Sequence[Letter]) -> None:
        for topic, group in groupby(letters, attrgetter("topic")):
            columns = zip(*map(attrgetter("value", "key", "timestamp", "headers"), group), strict=True)
            self._producer.send(topic, *columns)

    def _flush(self) -> list[Failure]:
        if (failures := self._producer.flush(_PATIENCE_SECONDS)) is not None:
            return failures
        log.warning("the output is slow or down, so the input is paused")
        while (failures := self._producer.flush(0.1)) is None:
            self._hold()
        if not failures:
            log.info("the output is back")
        return failures

    def _back_off(self) -> None:
        until = time.monotonic() + _RETRY_SECONDS
        while time.monotonic() < until:
            self._hold()
