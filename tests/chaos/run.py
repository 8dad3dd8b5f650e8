"""One run: feed the stream, strike, drain, check."""

import math
import random
import threading
import time

from tests.chaos.checker import check

TICK_SECONDS = 0.02
CHASE_SECONDS = 5


def run(system, tweets, faults, replicas, *, seed=0, report=print):
    chance = random.Random(seed)
    for _ in range(replicas):
        system.add_replica()
    with Feed(system.stream) as feed:
        for number, fault in enumerate(faults, 1):
            feed.allowed = tweets * number // len(faults)
            time.sleep(chance.uniform(1, 3))
            report(f"fault {number}/{len(faults)} after {system.stream.posts:,} tweets: {fault.__name__}")
            fault(system, chance)
    system.stream.send_posts(tweets - system.stream.posts)
    system.drain()
    for replica in system.replicas:
        replica.stop()

    topics = (system.topics.input, system.topics.output, system.topics.dead)
    contents = (system.kafka.scan(topic, timeout=600) for topic in topics)
    verdict = check(*contents, system.bundles, exactly_once=system.exactly_once)
    assert verdict.inputs == system.stream.messages, "the cluster itself lost or doubled input"
    return verdict


class Feed(threading.Thread):
    """Closes in on `allowed` ever more slowly, so that tweets are still flowing however long a fault takes."""

    def __init__(self, stream):
        super().__init__()
        self.allowed = 0
        self._stream = stream
        self._done = threading.Event()

    def run(self):
        while not self._done.wait(TICK_SECONDS):
            owed = self.allowed - self._stream.posts
            self._stream.send_posts(max(math.ceil(owed * TICK_SECONDS / CHASE_SECONDS), 1))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self.join()
