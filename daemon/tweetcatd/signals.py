"""SIGTERM and SIGINT ask the daemon to stop, and SIGHUP to look at its models at once."""

import signal
from threading import Event


class Signals:
    """Made before the slow imports, so that a signal during the start does not kill the process."""

    def __init__(self) -> None:
        self.stop, self.reload = Event(), Event()
        for number, event in ((signal.SIGTERM, self.stop), (signal.SIGINT, self.stop), (signal.SIGHUP, self.reload)):
            signal.signal(number, lambda *_, event=event: event.set())
