"""Ending a process on time, even while a Kafka library blocks its loop."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

import click
import structlog

from tweetcat.errors import TweetcatError
from tweetcatd.threads import in_thread

log = structlog.get_logger()

_WATCH_SECONDS = 0.25


def run_until(stop: Event, loop: Callable[[], None], wind_down: Callable[[], bool], patience: float) -> None:
    """Run the loop in a thread until it ends, or for at most `patience` seconds after `stop` is set.

    `wind_down` is called once `stop` is set, and says whether the loop has started and so has something to finish.
    """
    ended = in_thread("loop", loop)
    ended.add_done_callback(lambda _: stop.set())
    # A signal that lands on another thread does not end a wait on this one.
    while not stop.wait(_WATCH_SECONDS):
        pass
    if wind_down() or ended.done():
        try:
            ended.result(patience)
        except TimeoutError:
            log.warning("Kafka does not answer; whatever is uncommitted will be read again")
    log.info("stopped")


@contextmanager
def then_exit(hide_secrets: Callable[[str], str]) -> Iterator[None]:
    """An ordinary exit would wait for Kafka clients, which may be stuck on a broker that is down."""
    status = 1
    try:
        yield
        status = 0
    except TweetcatError as error:
        click.ClickException(hide_secrets(str(error))).show()
    except Exception:
        log.exception("crashed")
    finally:
        os._exit(status)
