"""kafka-python's errors in the interface's terms."""

from collections.abc import Iterator
from contextlib import contextmanager

from kafka import errors

from tweetcatd.kafka.interface import Cause, KafkaError


@contextmanager
def translated(action: str) -> Iterator[None]:
    try:
        yield
    except (errors.KafkaError, OSError) as error:
        raise KafkaError(f"Could not {action}: {error}") from None


def cause(error: BaseException) -> Cause:
    if isinstance(error, errors.MessageSizeTooLargeError | errors.RecordListTooLargeError):
        return Cause.TOO_LARGE
    if isinstance(error, errors.InvalidTimestampError):
        return Cause.TIMESTAMP
    if isinstance(error, errors.InvalidRecordError):
        # With several bad records in a request, only the broker's words tell what is wrong with each.
        return Cause.TIMESTAMP if "timestamp" in str(error).lower() else Cause.INVALID
    return Cause.OUTPUT
