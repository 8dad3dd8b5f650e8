"""Real Apache Kafka on loopback, for tests, benchmarks and trying things by hand."""

from tests.cluster.cluster import Cluster
from tests.cluster.jars import KafkaUnavailable
from tests.cluster.kafka import Kafka, Topics
from tests.cluster.ports import free_port

__all__ = ["Cluster", "Kafka", "KafkaUnavailable", "Topics", "free_port"]
