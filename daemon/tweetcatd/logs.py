"""One stream of structured logs on stderr, the Kafka libraries' included."""

import logging
import sys
import time
from collections.abc import Callable

import structlog
from structlog.typing import EventDict, Processor

_REPEAT_SECONDS = 10


def configure_logs(form: str, level: str, hide: Callable[[str], str]) -> None:
    def hide_secrets(_: object, __: str, event: EventDict) -> EventDict:
        return {key: hide(text) if isinstance(text, str) else text for key, text in event.items()}

    terminal = sys.stderr.isatty()
    renderer: Processor = structlog.processors.JSONRenderer()
    if form == "text" or (form == "auto" and terminal):
        renderer = structlog.dev.ConsoleRenderer(colors=terminal, sort_keys=False, repr_native_str=True)
    stamps: list[Processor] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper(fmt="iso")]
    formatter = structlog.stdlib.ProcessorFormatter
    handler = logging.StreamHandler()
    handler.setFormatter(
        formatter(
            foreign_pre_chain=[*stamps, structlog.stdlib.add_logger_name],
            processors=[formatter.remove_processors_meta, structlog.processors.format_exc_info, hide_secrets, renderer],
        )
    )
    handler.addFilter(_Quieter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("tweetcatd").setLevel(level.upper())
    # librdkafka writes its debug lines only under -X debug.
    logging.getLogger("librdkafka").setLevel("WARNING" if level == "info" else level.upper())
    # kafka-python logs each retry as an error, and the daemon reports those that matter in its own words.
    logging.getLogger("kafka").setLevel(logging.INFO if level == "debug" else logging.CRITICAL)
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *stamps, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )


class _Quieter(logging.Filter):
    """An outage makes librdkafka repeat itself many times a second. Lets each kind of line through now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._next: dict[object, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name != "librdkafka" or record.levelno == logging.DEBUG or not isinstance(record.args, tuple):
            return True
        facility = record.args[0]
        # CONFWARN says that a consumer ignores a producer's property, which is how -X is meant to work.
        if facility == "CONFWARN" or time.monotonic() < self._next.get(facility, 0):
            return False
        self._next[facility] = time.monotonic() + _REPEAT_SECONDS
        return True
