"""`make soak`"""

import time
from typing import NamedTuple

import click
import psutil

from tests.chaos.replica import Misbehaviour, wait_for
from tests.chaos.system import System
from tests.chaos.workspace import three_bundles, workspace
from tests.cluster import Cluster

ROUND_SECONDS = 15


class Reading(NamedTuple):
    megabytes: float
    files: float
    threads: float
    series: float

    def __str__(self):
        return ", ".join(f"{value:.0f} {name}" for name, value in self._asdict().items())


ALLOWED_GROWTH = Reading(megabytes=10, files=2, threads=2, series=0)


@click.command(context_settings={"show_default": True})
@click.option("--minutes", default=20, type=click.IntRange(2))
@click.option("--rate", default=2000, help="Tweets a second.")
def main(minutes, rate):
    """Run one replica steadily, with poison and a model swap every 15 s, and fail if it grows."""
    readings = []
    with workspace() as folder, Cluster() as cluster, System(cluster, folder, three_bundles(folder)[:2]) as system:
        replica = system.add_replica()
        wait_for("the replica to join", lambda: replica.metric("assigned_partitions"))
        started = time.monotonic()
        for deadline in range(ROUND_SECONDS, minutes * 60 + 1, ROUND_SECONDS):
            system.publish_next()
            system.stream.send_poison()
            while (elapsed := time.monotonic() - started) < deadline:
                system.stream.send_posts(int(elapsed * rate) - system.stream.posts)
                time.sleep(0.02)
            readings.append(read(replica))
            click.echo(f"{deadline:4} s  {readings[-1]}")
        system.drain()
        counted = replica.metric("records_total")
        swaps = replica.metric("model_reloads_total", result="success")
        click.echo(f"{system.stream.messages:,} messages sent, {counted:,.0f} counted, {swaps:.0f} bundles loaded")
        if counted != system.stream.messages:
            raise Misbehaviour("the daemon's count is wrong")
        check_flat(readings)
    click.echo("passed")


def read(replica):
    process = psutil.Process(replica.pid)
    return Reading(process.memory_info().rss / 1e6, process.num_fds(), process.num_threads(), len(replica.samples()))


def check_flat(readings):
    """Compare the last quarter with the second. The first is spent filling buffers."""
    quarter = len(readings) // 4
    early, late = floor(readings[quarter : 2 * quarter]), floor(readings[-quarter:])
    click.echo(f"lowest in the second quarter: {early}\nlowest in the last quarter:   {late}")
    for name, before, after, allowed in zip(Reading._fields, early, late, ALLOWED_GROWTH, strict=True):
        if after - before > allowed:
            raise Misbehaviour(f"{name} grew by {after - before:.1f}")


def floor(readings):
    """Bursts, and the size of the bundle being served, move single readings. A leak raises the lowest."""
    return Reading(*map(min, zip(*readings, strict=True)))


main()
