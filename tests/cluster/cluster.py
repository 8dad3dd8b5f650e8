"""A Kafka cluster that lives as long as a `with` block."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.cluster.broker import QUICK_START, Broker
from tests.cluster.jars import classpath
from tests.cluster.kafka import Kafka
from tests.cluster.ports import free_port
from tests.cluster.security import PROTOCOLS, Security

# Small and quick to react. Topics are still created on demand, as on a stock broker, so that a test can catch it.
SETTINGS = {
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAIN",
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    "group.consumer.min.session.timeout.ms": 1000,
    "group.consumer.session.timeout.ms": 6000,
    "group.consumer.min.heartbeat.interval.ms": 100,
    "group.consumer.heartbeat.interval.ms": 500,
    "offsets.topic.num.partitions": 3,
    "transaction.state.log.num.partitions": 3,
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
    "log.cleaner.dedupe.buffer.size": 8 << 20,
    "log.index.size.max.bytes": 1 << 20,
}


class Cluster(Kafka):
    """`secure` adds ACLs and the listeners tls, mtls, sasl_plaintext and sasl_tls; `bootstrap` stays open to all."""

    def __init__(self, brokers=1, *, secure=False, port=None, settings=None, tuning=QUICK_START):
        classpath()
        self._folder = Path(tempfile.mkdtemp(prefix="tweetcat-kafka-"))
        self.security = Security(self._folder) if secure else None
        protocols = {"plain": "PLAINTEXT", "controller": "PLAINTEXT", **(PROTOCOLS if secure else {})}
        nodes = [{listener: f"127.0.0.1:{free_port()}" for listener in protocols} for _ in range(brokers)]
        if port:
            nodes[0]["plain"] = f"127.0.0.1:{port}"
        self.listeners = {listener: ",".join(node[listener] for node in nodes) for listener in protocols}
        super().__init__(self.listeners["plain"])

        shared = {
            **SETTINGS,
            **replication(brokers),
            "listener.security.protocol.map": ",".join(f"{name.upper()}:{kind}" for name, kind in protocols.items()),
            "controller.quorum.voters": ",".join(f"{number}@{node['controller']}" for number, node in enumerate(nodes)),
            **(self.security.broker_settings() if secure else {}),
            **(settings or {}),
        }
        self.brokers = [
            Broker(
                self._folder / f"broker-{number}",
                {**shared, "node.id": number, "listeners": ",".join(f"{n.upper()}://{a}" for n, a in node.items())},
                self.security.format_options() if secure else (),
                tuning,
            )
            for number, node in enumerate(nodes)
        ]

    def __enter__(self):
        try:
            with ThreadPoolExecutor() as pool:
                list(pool.map(Broker.start, self.brokers))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for broker in self.brokers:
            broker.kill()
        shutil.rmtree(self._folder)


def replication(brokers):
    copies, in_sync = min(brokers, 3), brokers // 2 + 1
    return {
        "default.replication.factor": copies,
        "offsets.topic.replication.factor": copies,
        "transaction.state.log.replication.factor": copies,
        "min.insync.replicas": in_sync,
        "transaction.state.log.min.isr": in_sync,
    }
