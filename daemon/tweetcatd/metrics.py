"""The catalogue of every metric that the daemon exports."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, disable_created_metrics
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

OUTCOMES = ("labelled", "unlabelled", "deleted", "skipped", "dead_letter")
STAGES = ("poll", "label", "produce", "acknowledge", "commit")
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600)
_TENTHS = tuple(tenth / 10 for tenth in range(1, 11))


class Histogram(Collector):
    """Takes a whole batch of values at once, which prometheus_client's own cannot."""

    def __init__(
        self, name: str, meaning: str, bounds: Sequence[float], label: str = "", values: Sequence[str] = ("",)
    ):
        self._family = (name, meaning)
        self._labels = [label] if label else []
        self._bounds = np.array(bounds, dtype=np.float64)
        self._counts = {value: np.zeros(len(bounds) + 1, dtype=np.int64) for value in values}
        self._sums = dict.fromkeys(values, 0.0)

    def observe(self, value: float, label: str = "") -> None:
        self._counts[label][self._bounds.searchsorted(value)] += 1
        self._sums[label] += value

    @contextmanager
    def time(self, label: str) -> Iterator[None]:
        started = perf_counter()
        yield
        self.observe(perf_counter() - started, label)

    def observe_all(self, values: NDArray[np.floating]) -> None:
        self._counts[""] += np.bincount(self._bounds.searchsorted(values), minlength=len(self._bounds) + 1)
        self._sums[""] += float(values.sum())

    def collect(self) -> Iterator[HistogramMetricFamily]:
        family = HistogramMetricFamily(*self._family, labels=self._labels)
        bounds = [*map(floatToGoString, self._bounds), "+Inf"]
        for label, counts in self._counts.items():
            buckets = list(zip(bounds, accumulate(counts.tolist()), strict=True))
            family.add_metric([label] if label else [], buckets, self._sums[label])
        yield family


class Gauges(Collector):
    """Series that are replaced all at once, so that no scrape sees two models, or none."""

    def __init__(self, name: str, meaning: str, labels: Sequence[str]) -> None:
        self._family = (name, meaning)
        self._labels = labels
        self._values: Mapping[tuple[str, ...], float] = {}

    def show(self, values: Mapping[tuple[str, ...], float]) -> None:
        self._values = values

    def collect(self) -> Iterator[GaugeMetricFamily]:
        family = GaugeMetricFamily(*self._family, labels=self._labels)
        for labels, value in self._values.items():
            family.add_metric(labels, value)
        yield family


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        counter, gauge, gauges, histogram = self._counter, self._gauge, self._gauges, self._histogram

        self.records = counter("records", "Records by outcome, counted once delivered.", outcome=OUTCOMES)
        self.labels = counter("labels", "Labels given.", label=())
        self.latency = histogram("end_to_end_latency_seconds", "Input's timestamp to acknowledgement.", _SECONDS)
        self.stages = histogram("stage_duration_seconds", "Time per batch.", _SECONDS[:14], "stage", STAGES)
        self.lag = gauges("consumer_lag_records", "From the committed offset, if owned.", "topic", "partition")
        self.last_record = gauge("last_record_timestamp_seconds", "When a message was last read; at first, the start.")
        self.last_loop = gauge("last_loop_timestamp_seconds", "When the loop last went round.")
        self.partitions = gauge("assigned_partitions", "Input partitions that this replica owns.")
        self.rebalances = counter("rebalances", "Changes of assignment.", event=("assigned", "revoked", "lost"))
        self.paused = gauge("input_paused", "1 while the input waits for the output.")
        self.delivery_failures = counter("delivery_failures", "Failed deliveries that were no fault of the record.")
        self.transactions = counter("transactions", "Transactions ended.", result=("committed", "aborted"))
        self.expired = counter("expired_records", "Input that retention removed before it was read.")

        self.model = gauges("model_info", "The active model.", "model")
        self.reloads = counter("model_reloads", "Attempts to load a new bundle.", result=("success", "failure"))
        self.reload_failing = gauge("model_reload_failing", "1 while a published bundle cannot be loaded.")
        self.shadow = gauges("shadow_model_info", "The shadow model, if there is one.", "model")
        self.shadow_records = counter("shadow_records", "Posts that both models scored.", result=("agree", "disagree"))

        self.words = counter("words", "Words in labelled posts.")
        self.unknown_words = counter("unknown_words", "Words that the model's vocabulary lacks.")
        self.confidence = histogram("confidence", "The top label's score.", _TENTHS)
        self.reference_unknown_words = gauge("reference_unknown_words_ratio", "The bundle's share of unknown words.")
        self.reference_confidence = gauge("reference_confidence", "The bundle's mean confidence, held out.")
        self.reference_labels = gauges("reference_label_ratio", "The bundle's share of posts with a label.", "label")

    def _counter(self, name: str, meaning: str, **labels: Sequence[str]) -> Counter:
        counter = Counter(f"tweetcat_{name}_total", meaning, list(labels), registry=self.registry)
        for values in labels.values():
            for value in values:
                counter.labels(value)
        return counter

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(f"tweetcat_{name}", meaning, registry=self.registry)

    def _gauges(self, name: str, meaning: str, *labels: str) -> Gauges:
        gauges = Gauges(f"tweetcat_{name}", meaning, labels)
        self.registry.register(gauges)
        return gauges

    def _histogram(
        self, name: str, meaning: str, bounds: Sequence[float], label: str = "", values: Sequence[str] = ("",)
    ) -> Histogram:
        histogram = Histogram(f"tweetcat_{name}", meaning, bounds, label, values)
        self.registry.register(histogram)
        return histogram
