"""Brokers and topics for tests. Set TEST_KAFKA=HOST:PORT to have `kafka` use a broker that is already running."""

import os
import warnings
from contextlib import contextmanager

import pytest

from tests.cluster import Cluster, Kafka, KafkaUnavailable, Topics
from tests.cluster.kafka import MockKafka


def missing(reason):
    """Skip for want of a program, except in CI, where everything must run."""
    if os.environ.get("CI") == "true":
        pytest.fail(str(reason), pytrace=False)
    pytest.skip(str(reason))


def cluster_or_skip(**options):
    try:
        return Cluster(**options)
    except KafkaUnavailable as reason:
        missing(reason)


@contextmanager
def fresh_topics(kafka):
    topics = Topics.unique()
    kafka.create_topics(*topics.names)
    yield topics
    kafka.delete_topics(*kafka.topic_names().intersection(topics.names))


@pytest.fixture(scope="session")
def kafka():
    """One real broker that all tests share, so never stop it."""
    if address := os.environ.get("TEST_KAFKA"):
        yield Kafka(address)
    else:
        with cluster_or_skip() as cluster:
            yield cluster


@pytest.fixture(scope="session")
def any_kafka(request):
    """`kafka`, or the mock where Kafka cannot run."""
    try:
        return request.getfixturevalue("kafka")
    except pytest.skip.Exception as reason:
        warnings.warn(f"{reason}: using librdkafka's mock cluster where it can serve", stacklevel=1)
        return MockKafka()


@pytest.fixture
def topics(any_kafka):
    """New topics of three partitions, and a new group, on `kafka` or `any_kafka`."""
    with fresh_topics(any_kafka) as topics:
        yield topics


@pytest.fixture(scope="session")
def secure_kafka():
    with cluster_or_skip(secure=True) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def _spare_kafka():
    with cluster_or_skip() as cluster:
        yield cluster


@pytest.fixture
def fragile_kafka(_spare_kafka):
    """A broker that the test may freeze, stop or kill. The next test finds it running."""
    (broker,) = _spare_kafka.brokers
    broker.start()
    yield _spare_kafka
    broker.thaw()
