"""Makes kafka-python's clients from properties under librdkafka's names."""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, errors
from kafka.coordinator.assignors.cooperative_sticky import CooperativeStickyAssignor
from kafka.net.compat import KafkaNetClient

from tweetcat.errors import TweetcatError
from tweetcatd.kafka.interface import LARGEST_MESSAGE, REQUEST_SECONDS, TRANSACTION_SECONDS, Access, unreachable
from tweetcatd.kafka.kafka_python.consumer import Consumer
from tweetcatd.kafka.kafka_python.producer import Producer
from tweetcatd.kafka.properties import GUARDED, Role, for_role


class _Network(KafkaNetClient):  # type: ignore[misc]
    """kafka-python 3.0 accepts `allow_auto_create_topics`, but does not pass it on to where it is used."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.cluster.config["allow_auto_create_topics"] = False


_COMMON = {
    "client_id": "tweetcat",
    "kafka_client": _Network,
    "metrics_enabled": False,
    "bootstrap_timeout_ms": REQUEST_SECONDS * 1000,
    "reconnect_backoff_max_ms": 2000,
}
_CONSUMER = {
    "enable_auto_commit": False,
    "auto_offset_reset": "earliest",
    "isolation_level": "read_committed",
    "partition_assignment_strategy": [CooperativeStickyAssignor],
    "fetch_max_bytes": 2 << 20,
}
_PRODUCER = {
    "enable_idempotence": True,
    "linger_ms": 1000,  # Every batch ends in a flush, which sends at once.
    "batch_size": 512 << 10,
    "max_request_size": LARGEST_MESSAGE,
    "max_block_ms": REQUEST_SECONDS * 1000,
    "retry_backoff_ms": 20,
    "transaction_timeout_ms": TRANSACTION_SECONDS * 1000,
}
_RENAMED = {
    "ssl.ca.location": "ssl_cafile",
    "ssl.certificate.location": "ssl_certfile",
    "ssl.key.location": "ssl_keyfile",
    "ssl.key.password": "ssl_password",
    "ssl.crl.location": "ssl_crlfile",
    "sasl.username": "sasl_plain_username",
    "sasl.password": "sasl_plain_password",
    "fetch.wait.max.ms": "fetch_max_wait_ms",
    "message.max.bytes": "max_request_size",
    "message.timeout.ms": "delivery_timeout_ms",
}
_DEFAULTS = KafkaConsumer.DEFAULT_CONFIG | KafkaProducer.DEFAULT_CONFIG


class Client:
    def __init__(self, servers: str, properties: Mapping[str, str]) -> None:
        self._servers = servers
        self._roles: dict[Role | None, dict[str, Any]] = {
            role: _translate(for_role(properties, role)) for role in ("consumer", "producer", None)
        }

    def consumer(self, topic: str, group: str) -> Consumer:
        return Consumer(self._make(KafkaConsumer, "consumer", {**_CONSUMER, "group_id": group}), topic)

    def producer(self, transactional_id: str | None = None) -> Producer:
        return Producer(self._make(KafkaProducer, "producer", {**_PRODUCER, "transactional_id": transactional_id}))

    def describe(self, topics: Collection[str]) -> dict[str, Access]:
        with closing(self._make(KafkaAdminClient, None, {})) as admin, self._connecting():
            answers = _patiently(lambda: admin.describe_topics(list(topics)))
        found = {}
        for answer in answers:
            code = errors.for_code(answer["error_code"])
            if code is errors.TopicAuthorizationFailedError:
                found[answer["name"]] = Access(0, frozenset())
            elif code not in (errors.UnknownTopicOrPartitionError, errors.InvalidTopicError):
                operations = frozenset(answer.get("authorized_operations") or ())
                found[answer["name"]] = Access(len(answer["partitions"]), operations or None)
        return found

    def group_operations(self, group: str) -> frozenset[str] | None:
        with closing(self._make(KafkaAdminClient, None, {})) as admin, suppress(errors.KafkaError):
            return frozenset(admin.describe_groups([group])[group].get("authorized_operations") or ()) or None
        return None

    def _make(self, kind: Any, role: Role | None, settings: Mapping[str, Any]) -> Any:
        settings = {**_COMMON, "bootstrap_servers": self._servers.split(","), **settings, **self._roles[role]}
        try:
            with self._connecting():
                return kind(**{name: value for name, value in settings.items() if name in kind.DEFAULT_CONFIG})
        except (errors.KafkaConfigurationError, ValueError, RuntimeError) as error:
            raise TweetcatError(f"Check the -X properties and --bootstrap-servers. {error}") from None

    @contextmanager
    def _connecting(self) -> Iterator[None]:
        """kafka-python reports a wrong password or certificate as a timeout, and gives the cause only in its log."""
        causes: list[Exception] = []

        def remember(record: logging.LogRecord) -> bool:
            if isinstance(record.args, tuple):
                causes.extend(part for part in record.args if isinstance(part, Exception))
            return False

        logger = logging.getLogger("kafka.net.manager")
        logger.setLevel(logging.WARNING)
        logger.addFilter(remember)
        try:
            yield
        except errors.KafkaConfigurationError:
            raise
        except (errors.KafkaError, OSError) as error:
            reason = str(causes[0] if causes else error)
            # It drops the broker's explanation if that arrives together with the end of the connection.
            if "socket disconnected" in reason:
                reason = "the broker hung up, as it does when authentication fails"
            raise unreachable(self._servers, reason) from None
        finally:
            logger.removeFilter(remember)
            logger.setLevel(logging.NOTSET)


def _patiently(ask: Callable[[], Any]) -> Any:
    """A question may go to the one broker that is down."""
    deadline = time.monotonic() + REQUEST_SECONDS
    while time.monotonic() < deadline:
        with suppress(errors.RetriableError):
            return ask()
        time.sleep(0.1)
    return ask()


def _translate(properties: dict[str, str]) -> dict[str, Any]:
    if properties.pop("group.protocol", "classic") != "classic":
        raise TweetcatError("kafka-python lacks Kafka 4's consumer protocol. Use --client confluent for it.")
    settings = {}
    # A guarded property can only repeat what is set here already.
    for given in (name for name in properties if name not in GUARDED):
        name = _RENAMED.get(given, given.replace(".", "_"))
        if name not in _DEFAULTS:
            raise TweetcatError(f"kafka-python has no property {given}. Check the spelling, or use --client confluent.")
        try:
            settings[name] = _typed(name, properties[given])
        except (ValueError, KeyError):
            raise TweetcatError(f"-X {given} takes a value such as {str(_DEFAULTS[name] or 0).lower()}.") from None
    return settings


def _typed(name: str, text: str) -> object:
    if name in ("security_protocol", "sasl_mechanism"):
        return text.upper()
    if name == "compression_type" and text == "none":
        return None
    if isinstance(_DEFAULTS[name], bool):
        return {"true": True, "false": False}[text.lower()]
    return int(text) if isinstance(_DEFAULTS[name], int | float) or name.endswith("_bytes") else text
