"""What a test does to a running Kafka from outside: make topics, fill them and read them back."""

import time
import uuid
from dataclasses import dataclass

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka import admin as api

QUIET = {"log_level": 0}


@dataclass(frozen=True)
class Topics:
    input: str = "tweets.raw"
    output: str = "tweets.labelled"
    dead: str = "tweets.dead"
    shares: str = "tweets.shares"
    group: str = "tweetcat"

    @classmethod
    def unique(cls):
        prefix = uuid.uuid4().hex[:8]
        return cls(*(f"{prefix}.{name}" for name in ("raw", "labelled", "dead", "shares", "group")))

    @property
    def names(self):
        return [self.input, self.output, self.dead, self.shares]

    @property
    def options(self):
        """The options that point `tweetcatd run` at these topics."""
        topics = ["--input-topic", self.input, "--output-topic", self.output, "--dead-letter-topic", self.dead]
        return [*topics, "--group", self.group]


class Kafka:
    real = True

    def __init__(self, bootstrap):
        self.bootstrap = bootstrap
        self._connection = {"bootstrap.servers": bootstrap, **QUIET}

    def admin(self):
        return api.AdminClient(self._connection)

    def create_topics(self, *names, partitions=3, config=None):
        admin = self.admin()
        finish(admin.create_topics([api.NewTopic(name, partitions, config=config or {}) for name in names]))
        for name in names:
            patiently(lambda name=name: self.end_offsets(name))

    def delete_topics(self, *names):
        admin = self.admin()
        finish(admin.delete_topics(list(names)))

    def topic_names(self):
        return set(self.admin().list_topics(timeout=30).topics)

    def allow(self, user, resource, name, *operations):
        """For example `allow(user, "topic", "tweets.raw", "read")`. Brokers apply it a moment later."""
        subject = (resource, name, "literal", f"User:{user}", "*")
        admin = self.admin()
        finish(admin.create_acls([api.AclBinding(*subject, operation, "allow") for operation in operations]))

    def produce(self, topic, values, **options):
        """`options` go to every message: key, partition, headers, timestamp."""
        producer = Producer({**self._connection, "enable.idempotence": self.real, "message.max.bytes": 64 << 20})
        failures = []
        for count, value in enumerate(values, 1):
            producer.produce(topic, value, on_delivery=lambda error, _: error and failures.append(error), **options)
            if count % 50_000 == 0:
                producer.flush(120)
        assert producer.flush(120) == 0 and not failures, failures[:1]

    def scan(self, topic, timeout=120):
        """Yield every committed message that the topic holds now."""
        consumer = self._consumer()
        try:
            unread = set(partitions_of(consumer, topic))
            consumer.assign([TopicPartition(topic, partition, -2) for partition in unread])
            deadline = time.monotonic() + timeout
            while unread:
                assert time.monotonic() < deadline, f"could not read {topic} to its end"
                for message in consumer.consume(10_000, 0.05):
                    if not message.error():
                        yield message
                    elif message.error().code() == KafkaError._PARTITION_EOF:
                        unread.discard(message.partition())
        finally:
            consumer.close()

    def read(self, topic, at_least=0, timeout=60):
        """Every committed message in the topic, once there are `at_least` of them."""
        deadline = time.monotonic() + timeout
        while len(messages := list(self.scan(topic))) < at_least:
            assert time.monotonic() < deadline, f"{topic} has {len(messages)} messages, not {at_least}"
            time.sleep(0.2)
        return messages

    def has_open_transaction(self, topic):
        """A reader of committed messages stops at one, however much was committed after it."""
        return self.end_offsets(topic) != self.end_offsets(topic, "read_uncommitted")

    def end_offsets(self, topic, isolation="read_committed"):
        consumer = self._consumer(isolation)
        try:
            return {
                partition: consumer.get_watermark_offsets(TopicPartition(topic, partition), timeout=30)[1]
                for partition in partitions_of(consumer, topic)
            }
        finally:
            consumer.close()

    def committed(self, group, topic):
        """The group's offsets by partition, without those that it has never committed."""
        # Not the admin client's list_consumer_group_offsets, which crashes the process if the coordinator has moved.
        consumer = Consumer({**self._connection, "group.id": group, "isolation.level": "read_uncommitted"})
        try:
            asked = [TopicPartition(topic, partition) for partition in partitions_of(consumer, topic)]
            return {at.partition: at.offset for at in consumer.committed(asked, timeout=30) if at.offset >= 0}
        finally:
            consumer.close()

    def _consumer(self, isolation="read_committed"):
        reading = {"enable.partition.eof": True, "enable.auto.commit": False, "isolation.level": isolation}
        quick = {"fetch.wait.max.ms": 20, "fetch.queue.backoff.ms": 10}
        return Consumer({**self._connection, "group.id": "test-reader", **reading, **quick})


class MockKafka(Kafka):
    """librdkafka's mock cluster. It makes topics on demand, with four partitions, and proves no guarantee."""

    real = False

    def __init__(self):
        self._host = Producer({"test.mock.num.brokers": 1, **QUIET})
        (broker,) = self._host.list_topics(timeout=30).brokers.values()
        super().__init__(f"{broker.host}:{broker.port}")

    def create_topics(self, *names, partitions=None, config=None):
        for name in names:
            self._host.list_topics(name, timeout=30)

    def delete_topics(self, *names):
        """The mock cannot delete; its topics end with it."""


def finish(futures):
    return [future.result(60) for future in futures.values()]


def partitions_of(client, topic):
    described = client.list_topics(topic, timeout=30).topics[topic]
    if described.error:
        raise KafkaException(described.error)
    return sorted(described.partitions)


def patiently(ask, timeout=60):
    """Repeat a request that fails while leaders are being elected."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            return ask()
        except KafkaException:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
