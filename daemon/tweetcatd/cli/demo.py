"""`tweetcatd demo`"""

import math
import signal
import sys

import click

from tweetcatd.signals import Signals


@click.command()
@click.option("--seconds", type=click.FloatRange(1), help="End after this much live stream.  [default: 10 in a pipe]")
@click.option("--browser/--no-browser", default=True, help="Open the live page, when run from a terminal.")
def demo(seconds: float | None, browser: bool) -> None:
    """Watch made-up tweets go through Kafka and come out labelled.

    Runs the real daemon and the live page on librdkafka's mock cluster, so it needs no Java, Docker or network.
    On a terminal it goes on until Ctrl-C; anywhere else it ends by itself.
    """
    signals = Signals()
    signal.signal(signal.SIGHUP, lambda *_: signals.stop.set())  # The terminal was closed.
    from rich.console import Console

    from tweetcatd.demo.show import run_demo

    watched = sys.stdout.isatty()
    console = Console(markup=False, highlight=False, soft_wrap=not watched)
    run_demo(console, signals.stop, seconds=seconds or (math.inf if watched else 10), browser=browser and watched)
