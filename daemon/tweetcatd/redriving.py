"""Sends dead letters back to the input topic."""

from contextlib import closing
from dataclasses import dataclass
from time import monotonic

from tweetcatd.kafka.interface import Client, Consumer, KafkaError, Messages, Producer, deliver
from tweetcatd.letters import FIRST_SOURCE, ORIGINAL_BYTES, SOURCE, note, without_errors

_SILENT_SECONDS = 30.0


@dataclass
class Redriven:
    sent: int = 0
    shortened: int = 0
    """Passed over, as their messages are no longer whole."""
    failed_again: int = 0
    """Passed over, as they have been sent back before."""


def redrive_letters(client: Client, dead: str, input_topic: str, group: str, *, again: bool = False) -> Redriven:
    """Send each letter once: those that failed for the first time, or with `again` those that failed after a redrive.

    Each kind has a group of its own that remembers its place. A run ends where the topic ended at its start.
    """
    group = f"{group}.redrive-again" if again else f"{group}.redrive"
    totals = Redriven()
    with closing(client.consumer(dead, group)) as consumer, closing(client.producer()) as producer:
        for partition, (start, end) in consumer.extents().items():
            offset = _resume_at(consumer, group, partition, start)
            consumer.assign({partition: offset})
            while offset < end:
                letters, offset = _read(consumer, partition, offset, end)
                _send_back(producer, dead, input_topic, letters, again, totals)
                consumer.commit({partition: offset})
    return totals


def _resume_at(consumer: Consumer, group: str, partition: int, start: int) -> int:
    """Commits before anything is sent: a run that cannot keep its place would send the same letters each time."""
    try:
        commit = consumer.committed([partition]).get(partition)
        offset = max(start, commit.offset if commit else 0)
        consumer.commit({partition: offset})
    except KafkaError as error:
        raise KafkaError(f"{error}. Check that this user has READ on the group {group}.") from None
    return offset


def _read(consumer: Consumer, partition: int, offset: int, end: int) -> tuple[Messages, int]:
    """The next letters before `end`, and the offset after them."""
    deadline = monotonic() + _SILENT_SECONDS
    while monotonic() < deadline:
        read = consumer.poll(1000, 0.2)
        if (reached := (read.next_offsets() or consumer.positions()).get(partition, offset)) > offset:
            return read.select([row for row, at in enumerate(read.offsets) if at < end]), min(reached, end)
    raise KafkaError(f"Read no dead letter for {_SILENT_SECONDS:.0f} s. Check the brokers, then try again.")


def _send_back(producer: Producer, dead: str, topic: str, letters: Messages, again: bool, totals: Redriven) -> None:
    for row, headers in enumerate(letters.headers):
        if bool(note(headers, FIRST_SOURCE)) != again:
            totals.failed_again += not again
        elif note(headers, ORIGINAL_BYTES):
            totals.shortened += 1
        else:
            # Another program's letter names no source. A post without an id takes its source, so each needs its own.
            first = note(headers, SOURCE) or f"{dead}/{letters.partitions[row]}/{letters.offsets[row]}"
            kept = [(name, value) for name, value in without_errors(headers) if name != FIRST_SOURCE]
            producer.send(
                topic, [letters.values[row]], [letters.keys[row]], None, [[*kept, (FIRST_SOURCE, first.encode())]]
            )
            totals.sent += 1
    deliver(producer)
