"""The contract that every Kafka client keeps, on a real broker."""

import time
from contextlib import ExitStack, suppress
from threading import Thread

import pytest
from confluent_kafka import Producer as RawProducer
from confluent_kafka.admin import NewPartitions

from tests.cluster.kafka import finish
from tests.daemon.running import configure, until
from tweetcat.errors import TweetcatError
from tweetcatd.kafka.connection import CLIENTS, Connection
from tweetcatd.kafka.interface import Cause, Commit, Extent, KafkaError, deliver


class Member:
    """A consumer in a group, with what it owns and has read."""

    def __init__(self, consumer):
        self.consumer, self.owned, self.read, self.offsets, self.joined = consumer, set(), [], {}, False
        consumer.join(self)

    def assigned(self, partitions):
        self.owned.update(partitions)
        self.joined = True

    def revoked(self, partitions):
        if offsets := {partition: self.offsets[partition] for partition in partitions if partition in self.offsets}:
            with suppress(KafkaError):  # At the end of a test, members leave while the group rebalances.
                self.consumer.commit(offsets)
        self.lost(partitions)

    def lost(self, partitions):
        self.owned.difference_update(partitions)

    def poll(self, limit=100, timeout=0.1):
        messages = self.consumer.poll(limit, timeout)
        self.read += messages.values
        self.offsets |= messages.next_offsets()
        return messages

    def read_until(self, count):
        until(lambda: self.poll() is None or len(self.read) >= count, pause=0)
        return self.read


@pytest.fixture
def client(kafka, library):
    return Connection(kafka.bootstrap, library, {"consumer.heartbeat.interval.ms": "200"}).open()


@pytest.fixture
def keep():
    def close(part):
        # librdkafka can wait for ever in `close` if a rebalance is pending. The daemon bounds its own stop likewise.
        (closer := Thread(target=part.close, daemon=True)).start()
        closer.join(15)

    def kept(part):
        stack.callback(close, part)
        return part

    with ExitStack() as stack:
        yield kept


def fill(kafka, topic, count=10):
    values = [[b"%d/%d" % (partition, number) for number in range(count)] for partition in range(3)]
    for partition in range(3):
        kafka.produce(topic, values[partition], partition=partition)
    return sorted(value for some in values for value in some)


def test_every_part_of_a_message_comes_back(client, topics, keep):
    producer, consumer = keep(client.producer()), keep(client.consumer(topics.input, topics.group))
    stamp = int(time.time() * 1000) - 5000
    producer.send(topics.input, [b"\xff\x00", None], ["año", "año".encode()], [stamp, 0], [[("a", b"1")], None])
    deliver(producer)

    consumer.assign(dict.fromkeys(range(3), 0))
    until(lambda: sum(end for _, end in consumer.extents().values()) == 2)
    first, second = until(lambda: consumer.poll(1, 0.1)), until(lambda: consumer.poll(1, 0.1))
    assert (first.values, first.keys, first.timestamps) == ([b"\xff\x00"], ["año".encode()], [stamp])
    assert first.headers == [[("a", b"1")]]
    assert second.values == [None] and not second.headers[0] and second.timestamps[0] > stamp
    assert second.next_offsets() == {first.partitions[0]: 2}


def test_keys_go_where_a_java_producer_puts_them(kafka, client, topics, keep):
    # The murmur2 hashes in Apache Kafka's own UtilsTest.
    hashes = {b"21": -973932308, b"foobar": -790332482, b"abc": 479470107, b"a-little-bit-long-string": -985981536}
    producer = keep(client.producer())
    producer.send(topics.input, [b""] * len(hashes), list(hashes))
    deliver(producer)
    placed = {message.key(): message.partition() for message in kafka.read(topics.input, len(hashes))}
    assert placed == {key: (number & 0x7FFFFFFF) % 3 for key, number in hashes.items()}


def test_a_new_group_starts_at_the_beginning_and_commits_only_when_told(kafka, client, topics, keep):
    values = fill(kafka, topics.input)
    member = Member(keep(client.consumer(topics.input, topics.group)))
    assert sorted(member.read_until(30)) == values
    assert member.consumer.committed(range(3)) == {}
    member.consumer.commit({1: 4}, metadata="note")
    assert member.consumer.committed(range(3)) == {1: Commit(4, "note")}
    assert member.consumer.extents() == dict.fromkeys(range(3), Extent(0, 10))


def test_a_commit_s_note_is_read_whole_by_the_other_client(kafka, library, client, topics, keep):
    (other,) = CLIENTS.keys() - {library}
    writer = keep(client.consumer(topics.input, topics.group))
    reader = keep(Connection(kafka.bootstrap, other).open().consumer(topics.input, topics.group))
    for note in ("n" * length for length in range(100, 0, -1)):
        writer.commit({0: 0}, metadata=note)
        assert reader.committed([0]) == {0: Commit(0, note)}


def test_a_join_that_ends_between_two_polls_counts(kafka, client, topics, keep):
    member = Member(keep(client.consumer(topics.input, topics.group)))
    until(lambda: member.poll(timeout=0) is None or len(member.owned) == 3, timeout=30, pause=0.2)
    assert member.consumer.membership()


def test_a_new_partition_is_picked_up_even_if_the_join_outlasts_a_poll(kafka, library, topics, keep):
    refresh = "topic.metadata.refresh.interval.ms" if library == "confluent" else "metadata.max.age.ms"
    client = Connection(kafka.bootstrap, library, {refresh: "500"}).open()
    member = Member(keep(client.consumer(topics.input, topics.group)))
    until(lambda: member.poll() is None or len(member.owned) == 3, pause=0)
    admin = kafka.admin()
    finish(admin.create_partitions([NewPartitions(topics.input, 4)]))
    until(lambda: member.poll(timeout=0) is None or len(member.owned) == 4, timeout=30, pause=0.2)
    kafka.produce(topics.input, [b"new"], partition=3)
    assert member.read_until(1) == [b"new"]


def test_input_in_every_compression_is_read(kafka, client, topics, keep):
    codecs = ["gzip", "lz4", "snappy", "zstd"]
    for codec in codecs:
        producer = RawProducer({"bootstrap.servers": kafka.bootstrap, "compression.type": codec})
        producer.produce(topics.input, codec.encode() * 500)
        assert producer.flush(30) == 0
    member = Member(keep(client.consumer(topics.input, topics.group)))
    assert sorted(member.read_until(4)) == [codec.encode() * 500 for codec in codecs]


def test_a_pause_loses_and_repeats_nothing(kafka, client, topics, keep):
    values = fill(kafka, topics.input)
    member = Member(keep(client.consumer(topics.input, topics.group)))
    for _ in range(3):
        member.consumer.pause(until(lambda: member.poll(1)).partitions)
    assert not member.poll()
    member.consumer.resume(range(3))
    assert sorted(member.read_until(30)) == values


def test_a_partition_is_handed_over_at_the_offset_committed_on_its_revocation(kafka, client, topics, keep):
    fill(kafka, topics.input)
    first = Member(keep(client.consumer(topics.input, topics.group)))
    first.read_until(30)
    second = Member(keep(client.consumer(topics.input, topics.group)))
    until(lambda: (first.poll(), second.poll()) and second.owned and len(first.owned | second.owned) == 3, pause=0)
    assert first.owned and not first.owned & second.owned
    kafka.produce(topics.input, [b"new"], partition=min(second.owned))
    assert second.read_until(1) == [b"new"]


def test_a_refused_message_is_reported_with_its_cause(kafka, client, topics, keep):
    configure(kafka, topics.output, {"max.message.bytes": "2000"})
    tomorrow = int(time.time() * 1000) + 86_400_000
    refused = [
        (b"x" * 3000, 0, Cause.TOO_LARGE),
        (b"x" * 3_000_000, 0, Cause.TOO_LARGE),
        (b"x", tomorrow, Cause.TIMESTAMP),
    ]
    for value, stamp, cause in refused:
        producer = keep(client.producer())
        producer.send(topics.output, [value], ["key"], [stamp])
        (failure,) = producer.flush(30)
        assert failure[:4] == (topics.output, b"key", value, cause)
        producer.send(topics.output, [b"fine"], ["key"])
        assert producer.flush(30) == [] or producer.spoiled


def test_only_a_committed_transaction_shows_its_records_and_offsets(kafka, client, topics, keep):
    fill(kafka, topics.input)
    member = Member(keep(client.consumer(topics.input, topics.group)))
    member.read_until(30)
    fenced = keep(client.producer(topics.group))
    fenced.begin()
    fenced.send(topics.output, [b"aborted"], ["key"])
    deliver(fenced)

    producer = keep(client.producer(topics.group))
    producer.begin()
    with pytest.raises(KafkaError):
        fenced.commit(topics.input, {0: 3}, member.consumer.membership())
    producer.send(topics.output, [b"committed"], ["key"])
    deliver(producer)
    producer.commit(topics.input, {0: 7}, member.consumer.membership())

    assert member.consumer.committed([0])[0].offset == 7
    reader = Member(keep(client.consumer(topics.output, f"{topics.group}.reader")))
    assert reader.read_until(1) == [b"committed"]
    # Two records and two markers.
    until(lambda: reader.poll() is None or 4 in reader.consumer.positions().values())


def test_a_session_time_out_that_the_broker_refuses_is_an_error(kafka, library, topics, keep):
    client = Connection(kafka.bootstrap, library, {"session.timeout.ms": "500", "heartbeat.interval.ms": "100"}).open()
    member = Member(keep(client.consumer(topics.input, topics.group)))
    with pytest.raises(KafkaError, match=r"(?i)session ?timeout"):
        until(member.poll, timeout=20)


def test_a_missing_topic_is_named_and_not_created(kafka, library, topics):
    missing = f"{topics.input}.mistyped"
    with pytest.raises(TweetcatError, match=f"No such topic.*{missing}"):
        Connection(kafka.bootstrap, library).open(read=(topics.input,), write=(missing,))
    assert missing not in kafka.topic_names()


@pytest.mark.parametrize("properties", [{"lingr.ms": "5"}, {"batch.size": "large"}])
def test_a_mistyped_property_is_named(kafka, library, properties):
    with pytest.raises(TweetcatError, match=next(iter(properties))):
        Connection(kafka.bootstrap, library, properties).open().producer()
