"""Feeds payloads into a topic, at a steady rate if asked."""

import time
from collections.abc import Iterable, Iterator

from tweetcat.posts.decoding import Decoder
from tweetcatd.kafka.interface import Producer, deliver

_SENDS_PER_SECOND = 100


def feed(producer: Producer, topic: str, batches: Iterable[list[bytes]], rate: float | None = None) -> None:
    """Each is keyed by its post's id, so that a deletion stays behind its post."""
    decoder = Decoder()
    for payloads in _paced(batches, rate) if rate else batches:
        decoded = decoder.decode(payloads)
        ids = {row: post.id for row, post in zip(decoded.rows, decoded.posts, strict=True)}
        producer.send(topic, payloads, list(map(ids.get, range(len(payloads)))))
        deliver(producer)


def _paced(batches: Iterable[list[bytes]], rate: float) -> Iterator[list[bytes]]:
    step, due = max(1, int(rate / _SENDS_PER_SECOND)), time.monotonic()
    for payloads in batches:
        for start in range(0, len(payloads), step):
            time.sleep(max(0, due - time.monotonic()))
            yield (some := payloads[start : start + step])
            # After a long wait for the input or the broker, carry on at the rate instead of making up for it.
            due = max(due, time.monotonic() - 1) + len(some) / rate
