"""The daemon as a process: its threads, its probes, and how it stops."""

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
from tweetcatd.stopping import run_until
from tweetcatd.threads import repeat, tune_interpreter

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
        run_until(self.signals.stop, lambda: self._start().run(), self._wind_down, _STOP_SECONDS)

    def _wind_down(self) -> bool:
        if daemon := self._daemon:
            daemon.stop()
        return daemon is not None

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
        tune_interpreter()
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
