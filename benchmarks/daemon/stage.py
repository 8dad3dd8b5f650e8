"""Runs one contender on topics of its own, and watches it only from outside."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil
from confluent_kafka import Consumer, Producer, TopicPartition

from tests.cluster import Kafka, Topics, free_port

PARTITIONS = 6
QUIX = Path(__file__).parents[2] / ".cache/quixstreams"
"""Quix Streams pins an older confluent-kafka, so it is installed apart."""


@dataclass(frozen=True)
class Contender:
    """The daemon with these options; or, given a peer's loop and classifier, that peer."""

    options: tuple[str, ...] = ()
    peer: tuple[str, str] | None = None
    replicas: int = 1


class Stage:
    def __init__(self, kafka: Kafka, topics: Topics, watcher: Consumer) -> None:
        self.kafka, self.topics, self._watcher = kafka, topics, watcher
        self.processes: list[psutil.Process] = []
        self.port = 0
        self._partitions = [TopicPartition(topics.input, number) for number in range(PARTITIONS)]
        self._ends = dict.fromkeys(range(PARTITIONS), 0)

    def feed(self, messages: Iterable[bytes], compression: str = "none") -> None:
        """In one transaction, so that the contender finds them all at once, as a backlog."""
        settings = {"transactional.id": self.topics.input, "transaction.timeout.ms": 600_000, "linger.ms": 100}
        producer = Producer({"bootstrap.servers": self.kafka.bootstrap, "compression.type": compression, **settings})
        producer.init_transactions(60)
        producer.begin_transaction()
        unsent, partition = iter(messages), 0
        while chunk := list(islice(unsent, 250)):
            for message in chunk:
                producer.produce(self.topics.input, message, None, partition)
            partition = (partition + 1) % PARTITIONS
            if len(producer) > 30_000:
                producer.flush()
        producer.flush()
        self._ends = {number: self._end(self.topics.input, number) for number in range(PARTITIONS)}
        producer.commit_transaction(60)

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)

    def written(self) -> int:
        return sum(self._end(self.topics.output, number) for number in range(PARTITIONS))

    def caught_up(self) -> bool:
        return all(max(at.offset, 0) >= self._ends[at.partition] for at in self._watcher.committed(self._partitions))

    def wait(self, condition: Callable[[], object], pause: float = 0.05) -> None:
        deadline = time.monotonic() + 900
        while not condition():
            assert all(process.status() != psutil.STATUS_ZOMBIE for process in self.processes), "a contender ended"
            assert time.monotonic() < deadline, "a contender is stuck"
            time.sleep(pause)

    def _end(self, topic: str, partition: int) -> int:
        return self._watcher.get_watermark_offsets(TopicPartition(topic, partition), 60)[1]


@contextmanager
def staged(kafka: Kafka, contender: Contender, models: Path, warm_up: list[bytes]) -> Iterator[Stage]:
    """A contender that has started, joined its group and labelled `warm_up`."""
    topics = Topics.unique()
    kafka.create_topics(topics.input, topics.output, topics.dead, partitions=PARTITIONS)
    watching = {"bootstrap.servers": kafka.bootstrap, "group.id": topics.group, "isolation.level": "read_uncommitted"}
    with ExitStack() as stack:
        stack.callback(kafka.delete_topics, topics.input, topics.output, topics.dead)
        stage = Stage(kafka, topics, stack.enter_context(closing(Consumer(watching))))
        for _ in range(contender.replicas):
            stage.port = free_port()
            environment = os.environ | ({"PYTHONPATH": str(QUIX)} if "quix" in (contender.peer or ()) else {})
            process = stack.enter_context(subprocess.Popen(_command(stage, contender, models), env=environment))
            stack.callback(process.kill)
            stage.processes.append(psutil.Process(process.pid))
        stage.feed(warm_up)
        stage.wait(stage.caught_up)
        yield stage


def _command(stage: Stage, contender: Contender, models: Path) -> list[str]:
    servers, topics = stage.kafka.bootstrap, stage.topics
    if contender.peer:
        where = [str(models), servers, topics.input, topics.output, topics.group]
        return [sys.executable, "-m", "benchmarks.daemon.peer_loops", *contender.peer, *where]
    where = ["--bootstrap-servers", servers, *topics.options, "--listen", f"127.0.0.1:{stage.port}"]
    return [sys.executable, "-m", "tweetcatd", "run", "--log-level", "error", *where, *contender.options]
