"""All that the operator chose for one run of the daemon."""

from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from tweetcatd.batch import Labeller, Route
from tweetcatd.kafka.connection import Connection
from tweetcatd.kafka.interface import Client


@dataclass(frozen=True)
class Plan:
    connection: Connection
    labeller: Labeller
    models: Path
    """A models folder, or one bundle's."""
    listen: tuple[str, int]
    batch_size: int
    exactly_once: bool

    @property
    def route(self) -> Route:
        return self.labeller.route

    def connect(self) -> Client:
        return self.connection.open(read=(self.route.input,), write=(self.route.output, self.route.dead))

    def new_transactional_id(self) -> str | None:
        """The group fences a stale replica, so the id need not outlive the process. Its prefix is for ACLs."""
        return f"{self.route.group}-{uuid4()}" if self.exactly_once else None
