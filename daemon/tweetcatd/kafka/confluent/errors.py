"""librdkafka's errors in the interface's terms."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import KafkaError as Code
from confluent_kafka import KafkaException

from tweetcatd.kafka.interface import (
    Cause,
    KafkaError,
)

_CAUSES = {
    Code.MSG_SIZE_TOO_LARGE: Cause.TOO_LARGE,
    Code.RECORD_LIST_TOO_LARGE: Cause.TOO_LARGE,
    Code.INVALID_TIMESTAMP: Cause.TIMESTAMP,
    Code.INVALID_RECORD: Cause.INVALID,
    Code._INVALID_DIFFERENT_RECORD: Cause.INVALID,
}


@contextmanager
def translated(action: str) -> Iterator[None]:
    try:
        yield
    except KafkaException as error:
        raise KafkaError(f"Could not {action}: {error.args[0].str()}") from None


def cause(error: Code) -> Cause:
    return _CAUSES.get(error.code(), Cause.OUTPUT)
