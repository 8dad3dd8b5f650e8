"""Background threads that never keep the process alive, and how the interpreter treats the loop among them."""

import gc
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

import structlog

from tweetcat.errors import TweetcatError

log = structlog.get_logger()


def in_thread(name: str, work: Callable[[], None]) -> Future[None]:
    """Unlike an executor's, this thread can be left behind if it hangs."""
    ended: Future[None] = Future()

    def run() -> None:
        try:
            work()
            ended.set_result(None)
        except BaseException as error:
            ended.set_exception(error)

    Thread(target=run, name=name, daemon=True).start()
    return ended


def repeat(activity: str, step: Callable[[], object], pause: float = 0.0) -> None:
    """Run a side task for as long as the process lives. Its failures are logged, and never stop the labelling."""

    def forever() -> None:
        while True:
            try:
                step()
                time.sleep(pause)
            except Exception as error:
                log.warning(f"{activity} failed", error=str(error), exc_info=not isinstance(error, TweetcatError))
                time.sleep(max(pause, 5.0))

    in_thread(activity, forever)


def tune_interpreter() -> None:
    # A batch makes thousands of objects and no cycles, and a full collection over Numba's objects takes 50 ms or more.
    gc.freeze()
    gc.set_threshold(50_000)
    # The loop gives up the interpreter at each call into Kafka. By default a busy side thread would keep it for 5 ms.
    sys.setswitchinterval(0.0005)
