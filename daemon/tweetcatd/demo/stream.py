"""The demo's two ends of the daemon: it sends posts, and reads the records back."""

import time
from collections.abc import Callable
from threading import Event

from rich.live import Live

from tweetcat.errors import TweetcatError
from tweetcatd.demo.feed import Feed
from tweetcatd.demo.stage import LABELLED, RAW, Child
from tweetcatd.demo.view import View
from tweetcatd.kafka.interface import Client, deliver

_BACKLOG_SECONDS = 200  # So that the page has a past to show at once.
_PATIENCE_SECONDS = 120


class Stopped(Exception):
    """The user has had enough."""


class Stream:
    def __init__(self, client: Client, children: tuple[Child, ...], stop: Event) -> None:
        self.children, self._stop = children, stop
        self._producer, self._consumer = client.producer(), client.consumer(LABELLED, "demo")
        self._consumer.assign({partition: extent.start for partition, extent in self._consumer.extents().items()})
        self._feed = Feed(time.time() - _BACKLOG_SECONDS)
        self.view = View(backlog=self._send())
        self._live: Live | None = None
        self._next_frame = 0.0

    def go_live(self, live: Live) -> None:
        self._send()
        self._live, self.view.timed_from, self._next_frame = live, time.time(), time.monotonic() + 1

    def play(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._step()

    def wait(self, done: Callable[[], object], what: str) -> None:
        end = time.monotonic() + _PATIENCE_SECONDS
        while not done():
            if time.monotonic() > end:
                raise TweetcatError(f"Gave up waiting for {what} after {_PATIENCE_SECONDS} s.")
            self._step()

    def _step(self) -> None:
        if self._live:
            self._send()
        self.view.see(self._consumer.poll(5000, 0.01))
        if self._stop.is_set():  # Ctrl-C reaches the children too, so this comes before their check.
            raise Stopped
        if time.monotonic() > self._next_frame:
            for child in self.children:
                child.check()
            self._draw()

    def _send(self) -> int:
        if payloads := self._feed.until(time.time()):
            self._producer.send(RAW, payloads, [None] * len(payloads))
            deliver(self._producer)
        return len(payloads)

    def _draw(self) -> None:
        """A terminal gets a moving picture, and a pipe gets a line now and then."""
        moving = not self._live or self._live.console.is_interactive
        if self._live and moving:
            self._live.refresh()
        elif self._live:
            self._live.console.print(self.view.line())
        self._next_frame = time.monotonic() + (0.4 if moving else 2)
