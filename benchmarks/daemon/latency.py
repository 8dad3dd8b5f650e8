"""Latency at a steady rate: from just before a post is sent until its record is read, by one outside clock."""

import gc
import re
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import numpy as np
from confluent_kafka import OFFSET_END, Consumer, Producer, TopicPartition
from numpy.typing import NDArray
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.daemon.stage import PARTITIONS, Contender, Stage, staged
from benchmarks.daemon.throughput import CEILING
from benchmarks.tables import spread
from tests.cluster import Kafka
from tweetcat.bundles.publishing import INDEX, publish
from tweetcat.bundles.storage import locate

RATE = 5000
_ID = re.compile(rb'^{"id":"\d+"')


def latencies(kafka: Kafka, models: Path, tweets: list[bytes], runs: int, seconds: float) -> dict[str, Any]:
    """In milliseconds. The last contender is given another model every second."""
    posts = [_ID.sub(b'{"id":"%d"' % number, tweet) for number, tweet in enumerate(tweets[: int(RATE * seconds)])]
    contenders = {
        "no classifier": (CEILING, None),
        "tweetcat": (Contender(), None),
        "tweetcat, swapping": (Contender(("--models", str(models / "published"))), _swapper(models / "published")),
    }
    timed: dict[str, list[NDArray[np.float64]]] = {name: [] for name in contenders}
    with ExitStack() as stack:
        stages = {name: stack.enter_context(staged(kafka, who, models, posts)) for name, (who, _) in contenders.items()}
        for stage in stages.values():
            _time(stage, posts, None)  # The broker compiles its code for small requests meanwhile.
        time.sleep(0.2)
        before = _exported(stages["tweetcat"])
        for _ in range(runs):
            for name, (_, swap) in contenders.items():
                timed[name].append(_time(stages[name], posts, swap))
        time.sleep(0.2)
        exported = {bound: count - before[bound] for bound, count in _exported(stages["tweetcat"]).items()}
    outside = np.concatenate(timed["tweetcat"])
    ceiling, steady, swapping = (np.percentile(each, 99, axis=1) for each in timed.values())
    return {
        "added": {"by the classifier": spread(steady - ceiling), "by swaps": spread(swapping - steady)},
        "milliseconds": {
            name: {f"p{rank}": spread([float(np.percentile(run, rank)) for run in each]) for rank in (50, 99, 99.9)}
            for name, each in timed.items()
        },
        "share_within": {
            f"{bound:g} ms": {"exported": count / exported[np.inf], "outside": float(np.mean(outside <= bound))}
            for bound, count in exported.items()
            if bound <= 100
        },
        "count": {"exported": exported[np.inf], "outside": len(outside)},
    }


def _swapper(folder: Path) -> Callable[[], None]:
    """Replays what `publish` wrote, since publishing would stall the process that holds the clock."""
    indexes = []
    for name in ("election", "topics"):
        publish(locate(name), folder, new_labels=True)
        indexes.append((folder / INDEX).read_bytes())
    turns = cycle(indexes)

    def swap() -> None:
        (folder / "next").write_bytes(next(turns))
        (folder / "next").replace(folder / INDEX)

    return swap


def _time(stage: Stage, posts: list[bytes], swap: Callable[[], None] | None) -> NDArray[np.float64]:
    common = {"bootstrap.servers": stage.kafka.bootstrap, "socket.nagle.disable": True}
    # With no linger, the broker would spend the machine on thousands of one-post requests a second.
    producer, sent, read = Producer(common | {"linger.ms": 2}), [], {}
    producer.list_topics(stage.topics.input)
    with closing(Consumer(common | {"group.id": "clock", "enable.auto.commit": False})) as consumer:
        consumer.assign([TopicPartition(stage.topics.output, number, OFFSET_END) for number in range(PARTITIONS)])
        consumer.poll(1.5)
        gc.disable()
        started = time.perf_counter()
        while len(read) < len(posts):
            elapsed = time.perf_counter() - started
            assert elapsed < 300, "records are missing"
            for number in range(len(sent), min(len(posts), int(elapsed * RATE))):
                if swap and number % RATE == 0:
                    swap()
                sent.append(time.perf_counter())
                producer.produce(stage.topics.input, posts[number], None, number // 100 % PARTITIONS)
            producer.poll(0)
            for message in consumer.consume(1000, 0) or consumer.consume(1, 0.001):
                read[int(message.key() or -1)] = time.perf_counter()
        gc.enable()
    return np.array([read[number] - at for number, at in enumerate(sent)]) * 1000


def _exported(stage: Stage) -> dict[float, float]:
    """The daemon's own histogram, by each bucket's bound in milliseconds."""
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{stage.port}/metrics") as response:
        families = text_string_to_metric_families(response.read().decode())
    samples = (sample for family in families for sample in family.samples)
    buckets = (sample for sample in samples if sample.name == "tweetcat_end_to_end_latency_seconds_bucket")
    return {float(bucket.labels["le"]) * 1000: bucket.value for bucket in buckets}
