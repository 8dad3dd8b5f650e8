"""Asks the cluster, off the loop, how far behind this replica is and whether retention got there first."""

import structlog

from tweetcatd.intake import Gap, Intake
from tweetcatd.kafka.interface import Consumer
from tweetcatd.metrics import Metrics

log = structlog.get_logger()


class Lag:
    """`consumer` is its own, and never joins the group."""

    def __init__(self, consumer: Consumer, topic: str, intake: Intake, metrics: Metrics) -> None:
        self._consumer = consumer
        self._topic = topic
        self._intake = intake
        self._metrics = metrics
        self._lags: dict[int, int] = {}
        self._counted_to: dict[int, int] = {}

    def measure(self) -> None:
        try:
            if owned := self._intake.owned:
                self._ask(owned)
        finally:
            lags = {partition: lag for partition, lag in self._lags.items() if partition in self._intake.owned}
            self._metrics.lag.show({(self._topic, str(partition)): lag for partition, lag in lags.items()})

    def _ask(self, owned: frozenset[int]) -> None:
        known_gaps = len(self._intake.gaps)
        commits = {partition: commit.offset for partition, commit in self._consumer.committed(owned).items()}
        extents = self._consumer.extents()
        self._lags = {
            partition: max(0, end - max(start, commits.get(partition, 0)))
            for partition, (start, end) in extents.items()
        }
        gaps = [self._intake.gaps.popleft() for _ in range(known_gaps)]
        # If all of a partition expired, no message comes to reveal the gap.
        unread = commits.keys() & extents.keys() - self._intake.delivered.keys()
        gaps += [Gap(partition, commits[partition], extents[partition].start) for partition in unread]
        for gap in gaps:
            if gap.partition in extents:
                self._count_expired(gap, extents[gap.partition].start)

    def _count_expired(self, gap: Gap, first_kept: int) -> None:
        start, end = max(gap.start, self._counted_to.get(gap.partition, 0)), min(gap.end, first_kept)
        if start < end:
            self._counted_to[gap.partition] = end
            self._metrics.expired.inc(end - start)
            log.error("retention removed input before it was read", partition=gap.partition, records=end - start)
