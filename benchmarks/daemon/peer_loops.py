"""The peers, each run as a process. All commit after their records are acknowledged, and none exports metrics."""

import gc
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from benchmarks.daemon.peer_records import CLASSIFIERS, Classifier, flattened, record, timestamp
from tweetcatd.kafka.confluent.client import COMMON, CONSUMER, PRODUCER

BATCH = 2000
COMMIT_SECONDS = 0.5


@dataclass(frozen=True)
class Job:
    servers: str
    input: str
    output: str
    group: str
    classify: Classifier

    def posts(self, values: list[bytes]) -> tuple[list[Any], list[dict[str, float]]]:
        posts = list(map(orjson.loads, values))
        if "id_str" in posts[0]:
            posts = list(map(flattened, posts))
        return posts, self.classify([post["text"] for post in posts])


def confluent(job: Job) -> None:
    """With the client settings that were tuned for the daemon."""
    from confluent_kafka import Consumer, Producer

    failures: list[object] = []
    common: dict[str, Any] = COMMON | {"bootstrap.servers": job.servers, "log_level": 3}
    consumer: Any = Consumer(common | CONSUMER | {"group.id": job.group, "enable.auto.offset.store": True})
    producer = Producer(common | PRODUCER | {"on_delivery": lambda error, _: failures.append(error)})
    consumer.subscribe([job.input])
    produce, dumps, commit_at = producer.produce, orjson.dumps, float("inf")
    while True:
        if messages := consumer.consume(BATCH, 0) or consumer.consume(1, 0.1):
            now = timestamp()
            for message, post, scores in zip(messages, *job.posts([each.value() for each in messages]), strict=True):
                value = dumps(record(post, scores, now, f"{job.input}/{message.partition()}/{message.offset()}"))
                produce(job.output, value, post["id"], timestamp=message.timestamp()[1])
            producer.flush()
            assert not failures, failures[0]
            commit_at = min(commit_at, time.monotonic() + COMMIT_SECONDS)
        if time.monotonic() > commit_at:
            consumer.commit()
            commit_at = float("inf")


def kafka_python(job: Job) -> None:
    from kafka import KafkaConsumer, KafkaProducer

    common = {"bootstrap_servers": job.servers, "metrics_enabled": False}
    reading = {"enable_auto_commit": False, "auto_offset_reset": "earliest", "isolation_level": "read_committed"}
    consumer = KafkaConsumer(job.input, group_id=job.group, **common, **reading)
    producer = KafkaProducer(linger_ms=1000, batch_size=512 << 10, **common)
    while True:
        if messages := [message for some in consumer.poll(1000, BATCH).values() for message in some]:
            now, sent = timestamp(), []
            for message, post, scores in zip(messages, *job.posts([each.value for each in messages]), strict=True):
                value = orjson.dumps(record(post, scores, now, f"{job.input}/{message.partition}/{message.offset}"))
                sent.append(producer.send(job.output, value, post["id"].encode(), timestamp_ms=message.timestamp))
            producer.flush()
            assert all(future.succeeded() for future in sent)
            consumer.commit()


def quix(job: Job) -> None:
    """Quix Streams hands its functions one message at a time."""
    from quixstreams import Application, message_context

    def label(post: dict[str, Any]) -> dict[str, Any]:
        at = message_context()
        return record(post, job.classify([post["text"]])[0], timestamp(), f"{at.topic}/{at.partition}/{at.offset}")

    application = Application(
        job.servers,
        consumer_group=job.group,
        auto_offset_reset="earliest",
        auto_create_topics=False,
        commit_interval=1.0,
        consumer_extra_config={"fetch.queue.backoff.ms": 10, "isolation.level": "read_committed"},
        producer_extra_config={"linger.ms": 50, "partitioner": "murmur2_random"},
        loglevel="ERROR",
    )
    frame = application.dataframe(application.topic(job.input))
    frame.apply(label).to_topic(application.topic(job.output, key_serializer="str"), key=lambda value: value["id"])
    application.run()


if __name__ == "__main__":
    loop, classifier, models, *where = sys.argv[1:]
    job = Job(*where, CLASSIFIERS[classifier](Path(models)))
    gc.freeze()
    gc.set_threshold(50_000)
    {"confluent": confluent, "kafka-python": kafka_python, "quix": quix}[loop](job)
