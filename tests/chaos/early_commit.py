"""A broken daemon, for showing that the checker notices: it commits a batch on reading it, not on delivering it."""

import time
from contextlib import suppress

from tweetcatd.cli import main
from tweetcatd.kafka.confluent import Consumer
from tweetcatd.kafka.interface import KafkaError

poll, commit = Consumer.poll, Consumer.commit


def poll_and_commit(consumer, *arguments):
    if messages := poll(consumer, *arguments):
        with suppress(KafkaError):
            commit(consumer, messages.next_offsets())
        time.sleep(0.3)  # Stands for a slow output, so that a few kills suffice to land between the two steps.
    return messages


Consumer.poll = poll_and_commit
Consumer.commit = lambda *_, **__: None
main()
