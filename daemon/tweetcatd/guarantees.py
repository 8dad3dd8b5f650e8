"""The two orders in which a batch can be delivered and committed."""

import time
from dataclasses import dataclass
from typing import Protocol

import structlog

from tweetcatd.batch import Batch
from tweetcatd.intake import Intake
from tweetcatd.kafka.interface import KafkaError
from tweetcatd.metrics import Metrics
from tweetcatd.outlet import Outlet

log = structlog.get_logger()

_COMMIT_SECONDS = 0.5
_REPEAT_SECONDS = 5.0


class Guarantee(Protocol):
    def deliver(self, batch: Batch) -> list[bytes] | None:
        """The records that were refused for good; or None if the batch did not count, and must be taken again."""

    def idle(self) -> None:
        """There was nothing to read."""


@dataclass
class AtLeastOnce:
    """Offsets are committed after their records are acknowledged, so a crash between the two repeats records."""

    intake: Intake
    outlet: Outlet
    metrics: Metrics
    _committed_at: float = 0.0
    _moved: bool = False

    def deliver(self, batch: Batch) -> list[bytes]:
        refused = self.outlet.deliver(batch)
        self._advance()
        return refused

    def idle(self) -> None:
        self._advance()

    def _advance(self) -> None:
        if offsets := self.intake.offsets():
            self.intake.advance(offsets)
            self._moved = True
        if time.monotonic() - self._committed_at > (_COMMIT_SECONDS if self._moved else _REPEAT_SECONDS):
            with self.metrics.stages.time("commit"):
                self.intake.commit(self.intake.owned, wait=False)
            self._committed_at, self._moved = time.monotonic(), False


@dataclass
class ExactlyOnce:
    """A batch's records, dead letters and offsets are one transaction. Between batches, the next is open and empty."""

    intake: Intake
    outlet: Outlet
    metrics: Metrics
    topic: str

    def __post_init__(self) -> None:
        self.outlet.open()

    def deliver(self, batch: Batch) -> list[bytes] | None:
        refused = self.outlet.deliver(batch)
        if self.intake.batch.offsets != batch.messages.offsets:
            self._abort("a partition changed hands")
            return None
        return refused if self._commit(self.intake.offsets()) else None

    def idle(self) -> None:
        if offsets := self.intake.offsets():
            self._commit(offsets)

    def _commit(self, offsets: dict[int, int]) -> bool:
        try:
            with self.metrics.stages.time("commit"):
                self.outlet.commit(self.topic, offsets, self.intake.consumer.membership())
                self.outlet.begin()
        except KafkaError as error:
            self._abort(str(error))
            return False
        self.intake.advance(offsets, committed=True)
        self.metrics.transactions.labels("committed").inc()
        return True

    def _abort(self, reason: str) -> None:
        log.warning("transaction aborted, and its posts will be labelled again", reason=reason)
        # A commit that timed out may have gone through. Once the old producer is fenced, the group's offsets tell.
        self.outlet.restart()
        self.intake.hold()
        # Until the group has settled, the next transaction would be refused too.
        self.outlet.insist(self.intake.consumer.membership)
        self.outlet.insist(self.intake.drop_committed)
