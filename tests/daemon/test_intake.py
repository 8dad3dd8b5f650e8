"""Where a replica starts on a partition, whatever its Kafka client makes of the group's offsets."""

from contextlib import closing

import pytest

from tests.daemon.running import until
from tweetcatd.intake import Intake
from tweetcatd.kafka.connection import Connection
from tweetcatd.kafka.interface import KafkaError
from tweetcatd.metrics import Metrics


@pytest.fixture
def from_the_beginning(kafka, library, topics):
    """An intake whose client starts at offset 0 of ten messages."""
    kafka.produce(topics.input, [b"post"] * 10, partition=0)
    with closing(Connection(kafka.bootstrap, library).open().consumer(topics.input, topics.group)) as consumer:
        intake = Intake(consumer, Metrics())
        consumer.assign({0: 0})
        intake.assigned([0])
        yield intake


@pytest.mark.parametrize(("committed", "first"), [(7, 7), (500, 0)], ids=["within the log", "log cut short"])
def test_what_the_last_owner_delivered_is_not_read_again(from_the_beginning, committed, first):
    from_the_beginning.consumer.commit({0: committed})
    assert until(lambda: from_the_beginning.take(100)).offsets[0] == first


@pytest.mark.parametrize("committed", [0, 7])
def test_nothing_is_read_or_passed_over_until_the_group_s_offset_is_known(from_the_beginning, committed):
    consumer = from_the_beginning.consumer
    consumer.commit({0: committed})

    def fail_once(partitions):
        del consumer.committed
        raise KafkaError("A transaction is open.")

    consumer.committed = fail_once
    assert until(lambda: from_the_beginning.take(100)).offsets[0] == committed
