"""Whether `tweetcatd shares` keeps up with `tweetcatd run`: the CPU time that each spends on the same posts.

The posts are the demo's. It runs on real Kafka: its own, or the one at TEST_KAFKA.
"""

import os
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import click
import msgspec
import psutil

from tests.cluster import Cluster, Kafka
from tests.cluster.fixtures import fresh_topics
from tweetcatd.demo.feed import RATE, Feed
from tweetcatd.demo.stage import running


def cost(command, options, finished):
    """CPU seconds from the start's end until `finished(port)`, and the most memory seen, in MB."""
    with TemporaryDirectory() as folder, running(command, *options, port=0, folder=Path(folder)) as child:
        while not (port := child.port()):
            child.check()
            time.sleep(0.01)
        process, memory = psutil.Process(child.process.pid), 0
        before = sum(process.cpu_times()[:2])
        while not finished(port):
            child.check()
            memory = max(memory, process.memory_info().rss)
            time.sleep(0.5)
        return sum(process.cpu_times()[:2]) - before, memory / 1e6


def counted(port):
    with urlopen(f"http://127.0.0.1:{port}/state.json") as answer:
        return sum(window["posts"] for window in msgspec.json.decode(answer.read())["windows"])


@click.command(help=__doc__)
@click.option("--posts", default=1_000_000, help="Roughly.")
def main(posts):
    payloads = Feed(time.time() - posts / RATE).until(time.time())
    with ExitStack() as stack:
        kafka = Kafka(address) if (address := os.environ.get("TEST_KAFKA")) else stack.enter_context(Cluster())
        topics = stack.enter_context(fresh_topics(kafka))
        kafka.produce(topics.input, payloads)
        servers = ["--bootstrap-servers", kafka.bootstrap]
        names = ["--output-topic", topics.output, "--topic", topics.shares, "--group", f"{topics.group}.shares"]
        costs = {
            "run": cost(
                "run",
                [*servers, *topics.options],
                lambda _: sum(kafka.committed(topics.group, topics.input).values()) == len(payloads),
            ),
            "shares": cost("shares", [*servers, *names, "--window=1h"], lambda port: counted(port) == len(payloads)),
        }
    for command, (seconds, memory) in costs.items():
        click.echo(f"tweetcatd {command}: {len(payloads) / seconds:,.0f} posts per CPU-second, {memory:.0f} MB")
    click.echo(f"shares is {costs['run'][0] / costs['shares'][0]:.2f}x as fast as run")


if __name__ == "__main__":
    main()
