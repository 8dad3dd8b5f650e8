"""The daemon as a process: its threads, its probes, and how it stops."""

import gc
import sys
import time
from dataclasses import dataclass

import structlog

from tweetcatd.daemon import Daemon
from tweetcatd.endpoints import serve_endpoints
from tweetcatd.lag import Lag
from tweetcatd.metrics import Metrics
from tweetcatd.models import Models
from tweetcatd.plan import Plan
from tweetcatd.signals import Signals
from tweetcatd.threads import in_thread, repeat

log = structlog.get_logger()

_STUCK_SECONDS = 60.0
_STOP_SECONDS = 8.0
_WATCH_SECONDS = 0.25


@dataclass
class Service:
    """The main thread only waits for signals, so that it hears one even while a Kafka library blocks the loop."""

    plan: Plan
    signals: Signals
    _daemon: Daemon | None = None

    def run(self) -> None:
        ended = in_thread("loop", lambda: self._start().run())
        ended.add_done_callback(lambda _: self.signals.stop.set())
        # A signal that lands on another thread does not end a wait on this one.
        while not self.signals.stop.wait(_WATCH_SECONDS):
            pass
        if self._daemon:
            self._daemon.stop()
        if self._daemon or ended.done():
            try:
                ended.result(_STOP_SECONDS)
            except TimeoutError:
                log.warning("Kafka does not answer; whatever is uncommitted will be read again")
        log.info("stopped")

    def _start(self) -> Daemon:
        plan, route, metrics = self.plan, self.plan.route, Metrics()
        metrics.last_record.set_to_current_time()
        metrics.last_loop.set_to_current_time()
        port = serve_endpoints(plan.listen, metrics.registry, {"/healthz": self._unhealthy, "/readyz": self._unready})
        client = plan.connect()
        models = Models(plan.models, metrics)
        daemon = Daemon(plan, client, models, metrics)
        lag = Lag(client.consumer(route.input, route.group), route.input, daemon.intake, metrics)

        repeat("following the models", lambda: self._follow(models))
        repeat("shadow scoring", daemon.shadow.compare)
        repeat("measuring the lag", lag.measure, 1.0)
        repeat("checking the topics", lambda: daemon.intake.held and plan.connect(), 5.0)
        _tune_interpreter()
        log.info("started", input=route.input, output=route.output, exactly_once=plan.exactly_once, port=port)
        self._daemon = daemon
        return daemon

    def _follow(self, models: Models) -> None:
        if asked := self.signals.reload.wait(_WATCH_SECONDS):
            self.signals.reload.clear()
        models.refresh(force=asked)

    def _unhealthy(self) -> str | None:
        """An outage does not count: the loop goes on polling through one, and a restart would not help."""
        silence = time.monotonic() - self._daemon.intake.last_turn if self._daemon else 0
        return f"the loop has not turned for {silence:.0f} s" if silence > _STUCK_SECONDS else None

    def _unready(self) -> str | None:
        if self.signals.stop.is_set():
            return "stopping"
        if self._daemon is None:
            return "starting"
        return None if self._daemon.intake.joined else "not in the consumer group"


def _tune_interpreter() -> None:
    # A batch makes thousands of objects and no cycles, and a full collection over Numba's objects takes 50 ms or more.
    gc.freeze()
    gc.set_threshold(50_000)
    # The loop gives up the interpreter at each call into Kafka. By default a busy side thread would keep it for 5 ms.
    sys.setswitchinterval(0.0005)
