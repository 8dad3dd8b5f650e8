"""`make kafka`: a broker with the default topics, until Ctrl-C."""

import signal
from contextlib import suppress

import click

from tests.cluster import Cluster, KafkaUnavailable, Topics
from tests.cluster.ports import is_free


@click.command()
@click.option("--port", default=9092, show_default=True)
@click.option("--partitions", default=6, show_default=True)
def main(port, partitions):
    """Run Apache Kafka on loopback until Ctrl-C. Its data is deleted when it stops."""
    if not is_free(port):
        raise click.ClickException(f"port {port} is in use; stop what listens there, or give --port")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    topics = Topics()
    try:
        with suppress(KeyboardInterrupt), Cluster(port=port) as cluster:
            cluster.create_topics(topics.input, topics.output, topics.dead, partitions=partitions)
            cluster.create_topics(topics.shares, partitions=1)
            click.echo(f"Kafka is listening on {cluster.bootstrap}, with {', '.join(topics.names)}. Ctrl-C stops it.")
            signal.pause()
    except KafkaUnavailable as reason:
        raise click.ClickException(str(reason)) from None


main()
