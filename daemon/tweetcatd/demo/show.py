"""The demo from start to end."""

import math
import os
import sys
import time
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

from rich.console import Console
from rich.live import Live

from tweetcat.bundles.publishing import publish
from tweetcat.bundles.storage import locate
from tweetcatd.demo.stage import mock_cluster, running, write_first_model
from tweetcatd.demo.stream import Stopped, Stream
from tweetcatd.kafka.connection import Connection

# The mock holds a fetch for all of its wait, even when a message comes meanwhile.
_QUICK_FETCH = {"consumer.fetch.wait.max.ms": "5"}


def run_demo(console: Console, stop: Event, *, seconds: float, browser: bool) -> None:
    """Feed live posts for `seconds`, or until `stop` is set."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="tweetcat-demo-")))
        console.print("Starting a mock Kafka cluster, `tweetcatd run` and `tweetcatd shares`. The tweets are made up.")
        servers, models = stack.enter_context(mock_cluster()), folder / "models"
        publish(write_first_model(folder / "first"), models)
        common = ["--bootstrap-servers", servers, "--models", str(models)]
        tuning = [f"-X{name}={value}" for name, value in _QUICK_FETCH.items()]
        daemon = stack.enter_context(running("run", *common, *tuning, port=9464, folder=folder))
        page = stack.enter_context(running("shares", *common, "--window=5s", "--grace=5s", port=9465, folder=folder))
        stream = Stream(Connection(servers, properties=_QUICK_FETCH).open(), (daemon, page), stop)
        with suppress(Stopped):
            _perform(console, stream, models, seconds, browser)
        console.print(stream.view.figures())
        console.print("The demo has ended. For your own cluster, see `tweetcatd run --help`.")


def _perform(console: Console, stream: Stream, models: Path, seconds: float, browser: bool) -> None:
    view, (daemon, page) = stream.view, stream.children
    stream.wait(lambda: view.caught_up and daemon.port() and page.port(), "the first labels")
    address = f"http://127.0.0.1:{page.port()}/"
    console.print(view.backlog())
    console.print(f"Live page: {address}   Metrics: http://127.0.0.1:{daemon.port()}/metrics")
    if math.isinf(seconds):
        console.print("Press Ctrl-C to stop.")
    # Without a display, the browser would be one that takes over this terminal.
    if browser and (sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
        Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with Live(view, console=console, auto_refresh=False, transient=True) as live:
        stream.go_live(live)
        stream.play(before_swap := min(seconds / 2, 5))
        second, published = publish(locate("election"), models).active, time.monotonic()
        stream.wait(lambda: second in view.models, "the new model")
        console.print(f"Published {second}: swapped in mid-stream after {time.monotonic() - published:.1f} s.")
        stream.play(seconds - before_swap)
