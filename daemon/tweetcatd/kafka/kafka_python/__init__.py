"""The interface on kafka-python, which needs no C library. It lacks only Kafka 4's consumer protocol."""

from tweetcatd.kafka.kafka_python.client import Client

__all__ = ["Client"]
