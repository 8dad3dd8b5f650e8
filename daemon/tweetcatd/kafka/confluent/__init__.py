"""The interface on confluent-kafka, which wraps librdkafka."""

from tweetcatd.kafka.confluent.client import Client
from tweetcatd.kafka.confluent.consumer import Consumer

__all__ = ["Client", "Consumer"]
