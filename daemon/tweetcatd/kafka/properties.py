"""The operator's client properties: which client gets each, and which would void a guarantee."""

from collections.abc import Mapping
from typing import Literal

from tweetcat.errors import TweetcatError

Role = Literal["consumer", "producer"]

_COMMITS = "offsets would be committed before their records are delivered"
_ACKS = "a record could be lost after its offset is committed"
_RETRIES = "a retry could double or reorder records"
_KEYS = "keys would go to other partitions than a Java producer's, and a deletion could miss its post"

# The values that are allowed, and what any other would do.
GUARDED: dict[str, tuple[set[str], str]] = {
    "enable.auto.commit": ({"false"}, _COMMITS),
    "auto.commit.enable": ({"false"}, _COMMITS),
    "acks": ({"all", "-1"}, _ACKS),
    "request.required.acks": ({"all", "-1"}, _ACKS),
    "enable.idempotence": ({"true"}, _RETRIES),
    "isolation.level": ({"read_committed"}, "posts from aborted transactions would be labelled"),
    "auto.offset.reset": (
        {"earliest", "smallest", "beginning"},
        "unread posts would be passed over uncounted (to skip a backlog, reset the group's offsets)",
    ),
    "allow.auto.create.topics": ({"false"}, "a mistyped or deleted topic would be created unnoticed"),
    "partitioner": ({"murmur2_random", "murmur2"}, _KEYS),
    "partition.assignment.strategy": ({"cooperative-sticky"}, "replicas hand partitions over cooperatively"),
    "delivery.report.only.error": ({"true"}, "the daemon counts deliveries by their failures"),
    "transactional.id": (set(), "replicas that shared it would fence each other (use --exactly-once)"),
    "group.id": (set(), "the group is set with --group"),
    "bootstrap.servers": (set(), "the brokers are set with --bootstrap-servers"),
    "metadata.broker.list": (set(), "the brokers are set with --bootstrap-servers"),
}
# Under one name, so that an option overrides a default or the file however each spells it.
_ALIASES = {"sasl.mechanisms": "sasl.mechanism", "compression.codec": "compression.type"}


def refuse_unsafe(properties: Mapping[str, str]) -> None:
    for given, value in properties.items():
        # librdkafka also takes a topic-level property with the prefix `topic.`.
        name = _split(given)[1].removeprefix("topic.")
        if name in GUARDED and value.lower() not in GUARDED[name][0]:
            raise TweetcatError(f"-X {given}={value} is refused: {GUARDED[name][1]}. Remove it.")


def for_role(properties: Mapping[str, str], role: Role | None) -> dict[str, str]:
    """The properties without a prefix, overridden by those with this role's."""
    named = [(*_split(given), value) for given, value in properties.items()]
    chosen = ((name, value) for wanted in (None, role) for prefix, name, value in named if prefix == wanted)
    return {_ALIASES.get(name, name): value for name, value in chosen}


def secrets(properties: Mapping[str, str]) -> list[str]:
    marks = ("password", "secret", "passphrase", "key.pem", "jaas", "oauthbearer.config")
    return [value for name, value in properties.items() if value and any(mark in _split(name)[1] for mark in marks)]


def _split(given: str) -> tuple[str | None, str]:
    """Also accepts kafka-python's spelling, with underscores."""
    dotted = given.replace("_", ".")
    prefix, _, name = dotted.partition(".")
    return (prefix, name) if prefix in ("consumer", "producer") else (None, dotted)
