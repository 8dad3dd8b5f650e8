"""All that the daemon asks of a Kafka client. Messages travel as columns, so that no step needs a Python loop."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import NamedTuple, Protocol

from tweetcat.errors import TweetcatError

Headers = list[tuple[str, bytes | None]]
Offsets = Mapping[int, int]
"""By partition, the offset of the next message to read."""

NOW = 0
"""As a timestamp: the time of sending."""
REQUEST_SECONDS = 10.0
"""How long a question to the cluster may take."""
LARGEST_MESSAGE = 32 << 20
"""So high that each topic's own limit decides what is too large."""
TRANSACTION_SECONDS = 20
"""How long a crashed replica's open transaction can hold up the readers of its output."""


class KafkaError(TweetcatError):
    """A request failed or timed out."""


@dataclass(frozen=True, slots=True)
class Messages:
    """Messages read from one topic, in order within each partition. Timestamps are in ms, and -1 when absent."""

    values: Sequence[bytes | None] = ()
    keys: Sequence[bytes | None] = ()
    partitions: Sequence[int] = ()
    offsets: Sequence[int] = ()
    timestamps: Sequence[int] = ()
    headers: Sequence[Headers | None] = ()

    def __len__(self) -> int:
        return len(self.values)

    def select(self, rows: Sequence[int]) -> "Messages":
        columns = (getattr(self, column.name) for column in fields(self))
        return Messages(*([column[row] for row in rows] for column in columns))

    def next_offsets(self) -> dict[int, int]:
        last = dict(zip(self.partitions, self.offsets, strict=True))
        return {partition: offset + 1 for partition, offset in last.items()}


class Cause(Enum):
    """Why a message was not delivered. A broker refuses whole batches, so the fault may be a neighbour's."""

    TOO_LARGE = auto()
    TIMESTAMP = auto()
    INVALID = auto()
    OUTPUT = auto()
    """Not the message's fault: any other would have failed too."""


class Failure(NamedTuple):
    topic: str
    key: bytes | None
    value: bytes | None
    cause: Cause
    detail: str


class Extent(NamedTuple):
    """The first offset that a partition still holds, and the one after its last committed message."""

    start: int
    end: int


class Commit(NamedTuple):
    offset: int
    metadata: str


class Rebalances(Protocol):
    """Called from inside `Consumer.poll` and `Consumer.close`, with the partitions that change hands."""

    def assigned(self, partitions: Collection[int]) -> None: ...

    def revoked(self, partitions: Collection[int]) -> None:
        """The last chance to commit."""

    def lost(self, partitions: Collection[int]) -> None:
        """Another member may own them already."""


class Consumer(Protocol):
    """Reads the committed messages of one topic, and commits only when told to. Failed requests raise KafkaError."""

    def join(self, rebalances: Rebalances) -> None:
        """Share the topic with the group's other members, from its committed offsets or else from the start."""

    def assign(self, offsets: Offsets) -> None:
        """Read these partitions from these offsets, without joining the group."""

    def poll(self, limit: int, timeout: float) -> Messages:
        """Wait for one message, then take up to `limit` that are there already. An outage gives no messages."""

    def pause(self, partitions: Collection[int]) -> None: ...

    def resume(self, partitions: Collection[int]) -> None: ...

    def seek(self, offsets: Offsets) -> None: ...

    def positions(self) -> dict[int, int]:
        """The next offsets, where known. Unlike those of messages, they move past the markers of transactions."""

    def extents(self) -> dict[int, Extent]:
        """Ask the cluster about every partition of the topic."""

    def committed(self, partitions: Collection[int]) -> dict[int, Commit]:
        """Ask for the group's offsets. A partition without one is left out."""

    def commit(self, offsets: Offsets, *, metadata: str = "", wait: bool = True) -> None:
        """Without `wait`, a failure is only logged."""

    def membership(self) -> object:
        """The token with which a transaction proves that this member still owns its partitions."""

    def close(self) -> None: ...


class Producer(Protocol):
    """Writes in order and without duplicates, to the partitions that a Java producer would choose."""

    spoiled: bool
    """A failed delivery has left it unusable, so it must be replaced."""

    def send(
        self,
        topic: str,
        values: Sequence[bytes | None],
        keys: Sequence[bytes | str | None],
        timestamps: Sequence[int] | None = None,
        headers: Sequence[Headers | None] | None = None,
    ) -> None:
        """Queue the messages. The queue has no limit, so flush before sending much more."""

    def flush(self, timeout: float) -> list[Failure] | None:
        """None while messages are on their way; then those that failed since the last answer. Only [] is success."""

    def begin(self) -> None:
        """Open a transaction. The first one also ends whatever an earlier producer with this id left open."""

    def commit(self, topic: str, offsets: Offsets, membership: object) -> None:
        """Commit the transaction with the input's offsets. After a KafkaError, replace the producer."""

    def close(self) -> None:
        """Drop what is undelivered, and abort an open transaction if the cluster answers."""


class Access(NamedTuple):
    """What the cluster says of a topic. `operations` (READ, WRITE...) is None if the cluster does not tell."""

    partitions: int
    operations: frozenset[str] | None


class Client(Protocol):
    """A client library. Its module defines a class `Client`, made from properties under librdkafka's names."""

    def consumer(self, topic: str, group: str) -> Consumer: ...

    def producer(self, transactional_id: str | None = None) -> Producer: ...

    def describe(self, topics: Collection[str]) -> dict[str, Access]:
        """A missing topic is left out, and a forbidden one allows no operations. Raises if no broker answers."""

    def group_operations(self, group: str) -> frozenset[str] | None:
        """What this user may do with a group. None if the cluster does not tell, as for one that never had members."""


def deliver(producer: Producer, timeout: float = 30.0) -> None:
    """Wait until all that was sent is acknowledged, or raise. For writers that can simply stop."""
    failures = producer.flush(timeout)
    if failures is None:
        raise KafkaError(f"Kafka acknowledged nothing for {timeout:.0f} s. Check the brokers, then try again.")
    if failures:
        raise KafkaError(f"Could not write to {failures[0].topic}: {failures[0].detail}")


def unreachable(servers: str, reason: str) -> KafkaError:
    return KafkaError(
        f"Cannot connect to Kafka at {servers} ({reason}). Check that it is up, and --bootstrap-servers"
        " and the TLS and SASL settings."
    )
