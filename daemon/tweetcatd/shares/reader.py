"""Reads every partition of the labelled topic, and keeps the checkpoint in the group's offsets."""

import time
from collections.abc import Collection

import msgspec

from tweetcat.errors import TweetcatError
from tweetcatd.kafka.interface import Consumer, Messages, Offsets
from tweetcatd.shares.beats import Beats

_BATCH = 5000


class Checkpoint(msgspec.Struct):
    """All the state there is. The open windows are counted again from the offsets committed with it."""

    length: int
    first_open: int = 0


class Reader:
    def __init__(self, consumer: Consumer, beats: Beats, length: int) -> None:
        self._consumer, self._beats = consumer, beats
        extents = consumer.extents()
        commits = consumer.committed(extents)
        self.checkpoint = _checkpoint([commit.metadata for commit in commits.values()], length)
        self._backlog = {partition: extent.end for partition, extent in extents.items()}
        self._next: dict[int, int] = {}
        self._paused: set[int] = set()
        self._follow(
            {
                partition: commit.offset if (commit := commits.get(partition)) and commit.offset <= end else start
                for partition, (start, end) in extents.items()
            }
        )

    @property
    def caught_up(self) -> bool:
        """Whether all that the topic held at the start has been read."""
        return not self._backlog

    def poll(self, timeout: float) -> Messages:
        self._pause(self._beats.ahead())
        messages = self._consumer.poll(_BATCH, timeout)
        self._next |= messages.next_offsets()
        if len(messages) < _BATCH // 10:
            time.sleep(0.02)  # A batch of one costs as much as one of a hundred, and nothing here is urgent.
        return messages

    def survey(self) -> None:
        """Ask the cluster which partitions have been read to their end, and whether there are new ones."""
        asked, extents, positions = time.time(), self._consumer.extents(), self._consumer.positions()
        if new := {partition: extent.start for partition, extent in extents.items() if partition not in self._next}:
            self._follow(new)
        for partition, (start, end) in extents.items():
            position = max(start, self._next[partition], positions.get(partition, 0))
            if position >= end:
                self._beats.rest(partition, asked)
            if position >= self._backlog.get(partition, 0):
                self._backlog.pop(partition, None)

    def save(self, first_open: int, beat: int, *, wait: bool) -> None:
        metadata = msgspec.json.encode(Checkpoint(self.checkpoint.length, first_open)).decode()
        self._consumer.commit({**self._next, **self._beats.rewind_to(beat)}, metadata=metadata, wait=wait)

    def _follow(self, offsets: Offsets) -> None:
        self._pause(set())
        self._next |= offsets
        self._consumer.assign(self._next)
        for partition in offsets:
            self._beats.follow(partition)

    def _pause(self, partitions: set[int]) -> None:
        if partitions != self._paused:
            self._consumer.pause(partitions - self._paused)
            self._consumer.resume(self._paused - partitions)
            self._paused = partitions


def _checkpoint(saved: Collection[str], length: int) -> Checkpoint:
    try:
        checkpoints = [msgspec.json.decode(metadata, type=Checkpoint) for metadata in saved]
    except ValueError:
        raise TweetcatError("The group's offsets were not left by `tweetcatd shares`. Name a new --group.") from None
    checkpoint = max(checkpoints, key=lambda each: each.first_open, default=Checkpoint(length))
    if checkpoint.length != length:
        raise TweetcatError(
            f"The group has published windows of {checkpoint.length} s. For another --window, name a new --group"
            " and --topic."
        )
    return checkpoint
