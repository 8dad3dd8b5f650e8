"""Replicas that come and go, an output that is down, and input that expires."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest
from confluent_kafka import ConsumerGroupTopicPartitions, Producer, TopicPartition

from tests.cluster.fixtures import fresh_topics
from tests.cluster.kafka import finish
from tests.daemon.running import configure, records, tweets, until

QUICK = ["-X", "heartbeat.interval.ms=200", "-X", "session.timeout.ms=6000"]
every_protocol = pytest.mark.parametrize(
    "options",
    [QUICK, ["--group-protocol", "consumer"], ["--client", "kafka-python", *QUICK]],
    ids=["classic", "consumer", "kafka-python"],
)


@contextmanager
def streaming(kafka, topic):
    """Posts flow while the block runs. Gives the list of those sent."""
    sent, stop = [], Event()

    def flow():
        producer = Producer({"bootstrap.servers": kafka.bootstrap, "enable.idempotence": True})
        while not stop.wait(0.02):
            for tweet in tweets(6, len(sent)):
                producer.produce(topic, tweet, partition=len(sent) % 3)
                sent.append(tweet)
        assert producer.flush(60) == 0

    with ThreadPoolExecutor() as pool:
        flowing = pool.submit(flow)
        try:
            yield sent
        finally:
            stop.set()
        flowing.result()


def wait_until_committed(kafka, topics):
    ends = {partition: end for partition, end in kafka.end_offsets(topics.input).items() if end}
    until(lambda: kafka.committed(topics.group, topics.input) == ends, pause=0.2)


def assert_each_once(kafka, topics, count):
    wait_until_committed(kafka, topics)
    assert sorted(int(record["id"]) for record in records(kafka.read(topics.output, count))) == list(range(count))


@every_protocol
def test_replicas_join_and_leave_under_load_without_a_duplicate(kafka, topics, start, options):
    with streaming(kafka, topics.input) as sent:
        first = start(*options)
        first.wait(lambda: first.metric("records_total"))
        second = start(*options)
        second.wait(lambda: second.metric("records_total"))
        first.stop()
        second.wait_for("assigned_partitions", 3)
    assert_each_once(kafka, topics, len(sent))


@every_protocol
def test_a_spare_replica_is_ready(kafka, topics, start, options):
    kafka.delete_topics(topics.input)
    kafka.create_topics(topics.input, partitions=1)
    replicas = [start(*options, ready=False) for _ in range(2)]
    until(lambda: all(replica.ready() for replica in replicas))
    until(lambda: sorted(replica.metric("assigned_partitions") for replica in replicas) == [0, 1])


def test_exactly_once_survives_a_replica_that_is_frozen_past_its_session(kafka, topics, start, library):
    options = ["--exactly-once", "--client", library, *QUICK, "-X", "transaction.timeout.ms=10000"]
    with streaming(kafka, topics.input) as sent:
        frozen, other = start(*options, ready=False), start(*options, ready=False)
        until(lambda: frozen.metric("records_total") and other.metric("records_total"))
        until(lambda: frozen.metric("assigned_partitions") and other.metric("assigned_partitions"))
        frozen.process.send_signal(signal.SIGSTOP)
        other.wait_for("assigned_partitions", 3)
        frozen.process.send_signal(signal.SIGCONT)
        frozen.wait(lambda: frozen.metric("rebalances_total", event="lost"))
        done = frozen.metric("records_total")
        frozen.wait(lambda: frozen.metric("records_total") > done)
    assert_each_once(kafka, topics, len(sent))


def test_a_topic_that_takes_no_record_stops_the_commits_until_it_is_mended(kafka, topics, start, library):
    configure(kafka, topics.output, {"max.message.bytes": "100"})
    kafka.produce(topics.input, tweets(30))
    daemon = start("--client", library)
    daemon.wait(lambda: daemon.metric("delivery_failures_total"))
    assert daemon.metric("input_paused") == 1 and daemon.ready() and daemon.get("/healthz")[0] == 200
    daemon.wait_for("consumer_lag_records", 30)
    assert kafka.committed(topics.group, topics.input) == {} and "cannot write" in daemon.log

    kafka.produce(topics.input, tweets(30, 30))
    configure(kafka, topics.output, {"max.message.bytes": "1000000"})
    assert_each_once(kafka, topics, 60)
    assert kafka.read(topics.dead) == []
    daemon.wait_for("input_paused", 0)


def test_a_deleted_output_is_reported_and_neither_made_again_nor_passed_over(kafka, topics, start, library):
    daemon = start("--client", library)
    kafka.produce(topics.input, tweets(1), partition=0)
    wait_until_committed(kafka, topics)
    kafka.delete_topics(topics.output)
    kafka.produce(topics.input, tweets(10, 1), partition=0)
    daemon.wait(lambda: f"No such topic at {kafka.bootstrap}: {topics.output}" in daemon.log)
    assert kafka.committed(topics.group, topics.input) == {0: 1}
    assert kafka.read(topics.dead) == [] and topics.output not in kafka.topic_names()


def test_an_outage_is_waited_out_and_does_not_hold_up_a_stop(fragile_kafka, start):
    (broker,) = fragile_kafka.brokers
    with fresh_topics(fragile_kafka) as topics, fresh_topics(fragile_kafka) as others:
        modes = [["--client", "confluent"], ["--client", "kafka-python", "--exactly-once"]]
        staying = [
            start(*mode, kafka=fragile_kafka, topics=each) for mode, each in zip(modes, (topics, others), strict=True)
        ]
        with streaming(fragile_kafka, topics.input) as sent, streaming(fragile_kafka, others.input) as other_sent:
            until(lambda: all(daemon.metric("records_total") for daemon in staying))
            broker.freeze()
            time.sleep(5)
            assert [daemon.get("/healthz")[0] for daemon in staying] == [200, 200]
            broker.thaw()
        assert_each_once(fragile_kafka, topics, len(sent))
        assert_each_once(fragile_kafka, others, len(other_sent))

        broker.freeze()
        for daemon in staying:
            daemon.process.terminate()
        deadline = time.monotonic() + 10
        assert [daemon.process.wait(deadline - time.monotonic()) for daemon in staying] == [0, 0]
        broker.thaw()


def test_expired_input_is_counted_and_transaction_markers_are_not(kafka, topics, start, library):
    for partition in (0, 1):
        kafka.produce(topics.input, tweets(10), partition=partition)
    writer = Producer({"bootstrap.servers": kafka.bootstrap, "transactional.id": topics.group})
    writer.init_transactions(60)
    for end in (writer.commit_transaction, writer.abort_transaction, writer.commit_transaction):
        writer.begin_transaction()
        writer.produce(topics.input, tweets(1)[0], partition=2)
        writer.flush(60)
        end(60)
    admin = kafka.admin()
    offsets = [TopicPartition(topics.input, partition, 2) for partition in (0, 1)]
    finish(admin.alter_consumer_group_offsets([ConsumerGroupTopicPartitions(topics.group, offsets)]))
    finish(admin.delete_records([TopicPartition(topics.input, 0, 7), TopicPartition(topics.input, 1, 10)]))

    daemon = start("--client", library, "--exactly-once")
    daemon.wait_for("records_total", 3 + 2)
    daemon.wait_for("expired_records_total", 5 + 8)
    until(lambda: kafka.committed(topics.group, topics.input).get(2) == 6)
    daemon.wait_for("consumer_lag_records", 0)
    assert daemon.metric("expired_records_total") == 5 + 8 and "retention removed" in daemon.log


def test_partitions_revoked_from_a_stalled_replica_are_not_committed_by_it(kafka, topics, start, library):
    configure(kafka, topics.output, {"max.message.bytes": "100"})
    for partition in range(3):
        kafka.produce(topics.input, tweets(10, partition * 10), partition=partition)
    options = ["--client", library, "--exactly-once", *QUICK]
    first = start(*options)
    first.wait(lambda: first.metric("delivery_failures_total"))
    second = start(*options)
    second.wait(lambda: second.metric("delivery_failures_total"))
    configure(kafka, topics.output, {"max.message.bytes": "1000000"})
    assert_each_once(kafka, topics, 30)
    assert first.metric("rebalances_total", event="revoked") and first.metric("transactions_total", result="aborted")
