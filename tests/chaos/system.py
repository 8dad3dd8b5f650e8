"""What the faults strike: a cluster, a group of replicas, their models folder and their input."""

import time
from itertools import count

from tests.chaos.replica import Misbehaviour, Replica, wait_for
from tests.chaos.stream import HOUR_MS, INPUT_LIMIT, Stream
from tests.cluster import Topics
from tests.cluster.kafka import patiently
from tweetcat.bundles.publishing import publish

PARTITIONS = 6
SESSION_SECONDS = 6


def daemon_options(*, exactly_once=False, client="confluent", group_protocol="classic"):
    options = ["--client", client, "--group-protocol", group_protocol]
    if group_protocol == "classic":  # Under Kafka 4's protocol, the test cluster sets the same time-out.
        options += ["-X", f"session.timeout.ms={SESSION_SECONDS * 1000}", "-X", "heartbeat.interval.ms=1000"]
    return [*options, "--exactly-once"] if exactly_once else options


class System:
    """`bundles` are swapped in turn. `doomed` is only ever published damaged, so it must label nothing."""

    def __init__(self, kafka, folder, bundles, doomed=None, *, options=(), module="tweetcatd", seed=0):
        self.kafka, self.bundles, self.doomed = kafka, list(bundles), doomed
        self.topics = Topics.unique()
        self.models = folder / "models"
        self.stream = Stream(kafka.bootstrap, self.topics.input, seed)
        self.exactly_once = "--exactly-once" in options
        self.replicas = []
        self._logs = (folder / f"replica-{number}.log" for number in count(1))
        self._module = module
        self._options = [
            "--bootstrap-servers",
            kafka.bootstrap,
            "--models",
            self.models,
            *self.topics.options,
            *options,
        ]

    def __enter__(self):
        lenient = {"max.message.bytes": INPUT_LIMIT, "message.timestamp.after.max.ms": 100 * HOUR_MS}
        self.kafka.create_topics(self.topics.input, partitions=PARTITIONS, config=lenient)
        self.kafka.create_topics(self.topics.output, self.topics.dead)
        publish(self.bundles[0], self.models)
        return self

    def __exit__(self, *_):
        for replica in self.replicas:
            replica.kill()
        self.kafka.delete_topics(self.topics.input, self.topics.output, self.topics.dead)

    def publish_next(self):
        self.bundles.append(self.bundles.pop(0))
        return publish(self.bundles[0], self.models).active

    def add_replica(self):
        self.replicas.append(Replica(self._options, next(self._logs), self._module))
        return self.replicas[-1]

    def working_replica(self, random):
        """One that owns partitions and has delivered records, so that a fault has something to break."""
        shuffled = random.sample(self.replicas, len(self.replicas))
        return wait_for("a replica to get to work", lambda: next(filter(Replica.is_working, shuffled), None))

    def drain(self):
        """Wait until the group has committed the whole input, and no killed replica's transaction hides the output."""
        self.stream.flush()
        ends = patiently(lambda: self.kafka.end_offsets(self.topics.input))

        def caught_up():
            for replica in self.replicas:
                replica.check_alive()
            return patiently(lambda: self.kafka.committed(self.topics.group, self.topics.input)) == ends

        try:
            wait_for("the group to commit the whole input", caught_up, timeout=280)
        except Misbehaviour as failure:
            committed = patiently(lambda: self.kafka.committed(self.topics.group, self.topics.input))
            silence = {r.log.stem: round(time.time() - r.metric("last_loop_timestamp_seconds")) for r in self.replicas}
            raise Misbehaviour(f"{failure}: {committed} of {ends}; seconds since each loop turned: {silence}") from None

        def readable():
            return not patiently(
                lambda: any(map(self.kafka.has_open_transaction, [self.topics.output, self.topics.dead]))
            )

        wait_for("open transactions to time out", readable)
