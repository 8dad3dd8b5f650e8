"""Where the cluster is, how to sign in, and which library to reach it with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tweetcatd.kafka.interface import Client

from tweetcat.errors import TweetcatError
from tweetcatd.kafka.properties import refuse_unsafe, secrets

CLIENTS = {"confluent": "tweetcatd.kafka.confluent", "kafka-python": "tweetcatd.kafka.kafka_python"}


@dataclass(frozen=True)
class Connection:
    servers: str
    library: str = "confluent"
    properties: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        refuse_unsafe(self.properties)

    def hide_secrets(self, text: str) -> str:
        # The longest first, as one may hold another.
        for secret in sorted(secrets(self.properties), key=len, reverse=True):
            text = text.replace(secret, "***")
        return text

    def open(self, *, read: tuple[str, ...] = (), write: tuple[str, ...] = ()) -> "Client":
        """A client, once a broker has confirmed that these topics exist and may be read or written."""
        client: Client = import_module(CLIENTS[self.library]).Client(self.servers, self.properties)
        needs = [(topic, "READ") for topic in read] + [(topic, "WRITE") for topic in write]
        found = client.describe({*read, *write}) if needs else {}
        if missing := [topic for topic, _ in needs if topic not in found]:
            raise TweetcatError(
                f"No such topic at {self.servers}: {', '.join(missing)}. Check the spelling, or create it with"
                f" `kafka-topics.sh --bootstrap-server {self.servers} --create --topic {missing[0]}`."
            )
        for topic, operation in needs:
            allowed = found[topic].operations
            if allowed is not None and operation not in allowed:
                raise TweetcatError(f"This user may not {operation.lower()} the topic {topic}. Grant it {operation}.")
        return client
