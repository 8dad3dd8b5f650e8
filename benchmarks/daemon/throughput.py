"""Backlogs: tweets per CPU-second for each contender, and the daemon's memory under a very long one."""

import re
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.daemon.stage import QUIX, Contender, Stage, staged
from benchmarks.tables import spread
from tests.cluster import Kafka

FASTTEXT = Contender(peer=("confluent", "fasttext"))
CEILING = Contender(peer=("confluent", "none"))
# Each with its kind of message, and how many passes over them make about two seconds of work.
# Rivals stand near each other, so that they run at nearly the same time.
ROWS = {
    "no classifier": (CEILING, "tweets", 2),
    "confluent-kafka + fastText": (FASTTEXT, "tweets", 1),
    "tweetcat": (Contender(), "tweets", 2),
    "Quix Streams + fastText": (Contender(peer=("quix", "fasttext")), "tweets", 0.25),
    "tweetcat, exactly once": (Contender(("--exactly-once",)), "tweets", 2),
    "tweetcat, two replicas": (Contender(("-X", "heartbeat.interval.ms=500"), replicas=2), "tweets", 2),
    "tweetcat, X API v2": (Contender(), "v2", 2),
    "tweetcat, kafka-python": (Contender(("--client", "kafka-python")), "tweets", 0.25),
    "kafka-python + scikit-learn": (Contender(peer=("kafka-python", "scikit-learn")), "tweets", 0.06),
    "tweetcat, 4 KB": (Contender(), "statuses", 1),
    "confluent-kafka + fastText, 4 KB": (FASTTEXT, "statuses", 1),
}
TARGETS = [
    ("tweetcat", "confluent-kafka + fastText", 3),
    ("tweetcat", "Quix Streams + fastText", 6),
    ("tweetcat", "no classifier", 0.6),
    ("tweetcat, 4 KB", "confluent-kafka + fastText, 4 KB", 3),
    ("tweetcat, kafka-python", "kafka-python + scikit-learn", 4),
    ("tweetcat, exactly once", "tweetcat", 0.9),
]


def rates(kafka: Kafka, models: Path, messages: dict[str, list[bytes]], runs: int, only: str) -> dict[str, Any]:
    """The contenders take turns in each round, so that a slow minute of the machine falls on all alike."""
    rows = {name: row for name, row in ROWS.items() if re.search(only, name) and (QUIX.exists() or "Quix" not in name)}
    measured: dict[str, list[tuple[float, float]]] = {name: [] for name in rows}
    with ExitStack() as stack:
        stages = {
            name: stack.enter_context(staged(kafka, contender, models, messages[kind][:3000]))
            for name, (contender, kind, _) in rows.items()
        }
        for _ in range(runs):
            for name, (_, kind, passes) in rows.items():
                pool = messages[kind]
                backlog = pool * int(passes) if passes >= 1 else pool[:: round(1 / passes)]
                measured[name].append(_drain(stages[name], backlog))
    return {
        name: {"per_cpu_second": spread([cpu for cpu, _ in pairs]), "per_second": spread([wall for _, wall in pairs])}
        for name, pairs in measured.items()
    }


def _drain(stage: Stage, backlog: list[bytes]) -> tuple[float, float]:
    """The CPU time runs until the last offset is committed, and the clock until the last record is written."""
    goal, cpu = stage.written() + len(backlog), stage.cpu_seconds()
    stage.feed(backlog)
    started = time.monotonic()
    stage.wait(lambda: stage.written() >= goal)
    seconds = time.monotonic() - started
    stage.wait(stage.caught_up)
    return len(backlog) / (stage.cpu_seconds() - cpu), len(backlog) / seconds


def memory(kafka: Kafka, models: Path, tweets: list[bytes], backlog: int) -> dict[str, float]:
    """The input is compressed, which spares the disk and makes each fetch hold more."""
    with staged(kafka, Contender(), models, tweets[:3000]) as stage:
        stage.feed(islice(cycle(tweets), backlog), "lz4")
        stage.wait(stage.caught_up, 1.0)
        status = Path(f"/proc/{stage.processes[0].pid}/status").read_text()
    return {"backlog": backlog, "peak_megabytes": int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6}
