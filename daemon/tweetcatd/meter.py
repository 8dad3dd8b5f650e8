"""Counts each delivered batch into the metrics, with a few array operations however many posts it holds."""

import time
from collections import Counter

import msgspec
import numpy as np
import structlog

from tweetcat.bundles.bundle import Bundle
from tweetcat.records import Record
from tweetcatd.batch import Batch
from tweetcatd.letters import DETAIL, REASON, SOURCE, note
from tweetcatd.metrics import Metrics

log = structlog.get_logger()

_WARNING_SECONDS = 10.0
_read_record = msgspec.json.Decoder(Record).decode


class Meter:
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._labels: set[str] = set()
        self._warned_at = -_WARNING_SECONDS

    def serve(self, bundle: Bundle) -> None:
        """Name the new model, and drop the series that only the old one had."""
        metrics, reference = self._metrics, bundle.manifest.reference
        metrics.model.show({(bundle.id,): 1})
        metrics.reference_unknown_words.set(reference.unknown_words)
        metrics.reference_confidence.set(reference.confidence)
        metrics.reference_labels.show({(label,): share for label, share in reference.labels.items()})
        for label in self._labels.difference(bundle.labels):
            metrics.labels.remove(label)
        for label in bundle.labels:
            metrics.labels.labels(label)
        self._labels = set(bundle.labels)

    def count(self, batch: Batch, refused: list[bytes]) -> None:
        metrics, labelled = self._metrics, batch.labelled
        stamps = np.fromiter(batch.timestamps, np.int64, len(batch.timestamps))
        # A message without a timestamp has no latency, and one from a clock that runs ahead has none below zero.
        metrics.latency.observe_all(np.maximum(time.time() - stamps[stamps > 0] / 1000, 0))
        metrics.confidence.observe_all(np.ascontiguousarray(labelled.probabilities.T).max(axis=0))
        metrics.words.inc(labelled.words)
        metrics.unknown_words.inc(labelled.unknown_words)

        labels = Counter(dict(zip(batch.bundle.labels, labelled.label_counts.tolist(), strict=True)))
        outcomes = {
            "labelled": labelled.labelled,
            "unlabelled": labelled.unlabelled,
            "deleted": labelled.deleted,
            "skipped": batch.skipped,
            "dead_letter": len(batch.dead_letters) + len(refused),
        }
        for value in refused:
            record = _read_record(value)
            outcomes["labelled" if record.label else "unlabelled" if record.reason else "deleted"] -= 1
            labels.subtract(record.labels)
        for counter, counts in ((metrics.labels, labels), (metrics.records, outcomes)):
            for name, count in counts.items():
                if count:
                    counter.labels(name).inc(count)
        if outcomes["dead_letter"]:
            self._warn(batch, refused)

    def _warn(self, batch: Batch, refused: list[bytes]) -> None:
        """An example now and then. The topic and the counter have them all."""
        if time.monotonic() - self._warned_at < _WARNING_SECONDS:
            return
        self._warned_at = time.monotonic()
        if batch.dead_letters:
            reason, detail, source = (note(batch.dead_letters[0].headers, name) for name in (REASON, DETAIL, SOURCE))
        else:
            reason, detail, source = "refused", "too large for the output topic", _read_record(refused[0]).source
        log.warning("dead letter", topic=batch.route.dead, reason=reason, detail=detail, source=source)
