"""The loop: take a batch, label it, deliver it, commit it."""

import time
from contextlib import closing, suppress
from threading import Event

from tweetcatd.guarantees import AtLeastOnce, ExactlyOnce, Guarantee
from tweetcatd.intake import Intake
from tweetcatd.kafka.interface import Client
from tweetcatd.meter import Meter
from tweetcatd.metrics import Metrics
from tweetcatd.models import Models
from tweetcatd.outlet import Outlet
from tweetcatd.plan import Plan
from tweetcatd.shadow import Shadow

_FIRST_BATCH = 64
_LABEL_SECONDS = 0.25
_GRACE_SECONDS = 6.0


class Abandoned(Exception):
    """The daemon was told to stop, and Kafka has not answered in time."""


class Daemon:
    def __init__(self, plan: Plan, client: Client, models: Models, metrics: Metrics) -> None:
        self.intake = Intake(client.consumer(plan.route.input, plan.route.group), metrics)
        self.shadow = Shadow(models, plan.labeller.decoder, metrics)
        self._outlet = Outlet(client, metrics, self._hold, plan.new_transactional_id())
        self._plan = plan
        self._models = models
        self._metrics = metrics
        self._stopping = Event()
        self._give_up_at = float("inf")

    def run(self) -> None:
        """Until `stop`. Then it commits what was delivered, and leaves the group."""
        with closing(self.intake.consumer), closing(self._outlet), suppress(Abandoned):
            self.intake.consumer.join(self.intake)
            self._loop(self._guarantee(), Meter(self._metrics))
            # A commit fails while the group rebalances, as in a rolling update. Polling lets that finish.
            while not self.intake.commit(self.intake.owned, wait=True):
                self._hold()

    def stop(self) -> None:
        self._give_up_at = time.monotonic() + _GRACE_SECONDS
        self._stopping.set()

    def _loop(self, guarantee: Guarantee, meter: Meter) -> None:
        stages, bundle, limit = self._metrics.stages, None, 0
        while not self._stopping.is_set():
            if bundle is not self._models.active:
                bundle, limit = self._models.active, _FIRST_BATCH
                meter.serve(bundle)

            started = time.perf_counter()
            messages = self.intake.take(min(limit, self._plan.batch_size))
            if not messages:
                guarantee.idle()
                continue
            polled = time.perf_counter()
            batch = self._plan.labeller.label(bundle, messages)
            labelling = time.perf_counter() - polled

            refused = guarantee.deliver(batch)
            if refused is not None:
                meter.count(batch, refused)
                self.shadow.offer(batch)

            stages.observe(polled - started, "poll")
            stages.observe(labelling, "label")
            # A slow model gets small batches, so that a stop, a swap or a rebalance never waits long for one.
            limit = 1 + int(len(messages) * _LABEL_SECONDS / labelling)

    def _guarantee(self) -> Guarantee:
        if self._plan.exactly_once:
            return ExactlyOnce(self.intake, self._outlet, self._metrics, self._plan.route.input)
        return AtLeastOnce(self.intake, self._outlet, self._metrics)

    def _hold(self) -> None:
        if time.monotonic() > self._give_up_at:
            raise Abandoned
        self.intake.hold()
