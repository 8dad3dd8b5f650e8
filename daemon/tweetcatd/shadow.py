"""Scores a sample of the traffic with the shadow model, off the loop, and counts how often the two agree."""

import time
from threading import Event

import numpy as np

from tweetcatd.batch import Batch
from tweetcatd.metrics import Metrics
from tweetcatd.models import Models

_SAMPLE = 256
_SHARE_OF_TIME = 0.05


class Shadow:
    def __init__(self, models: Models, metrics: Metrics) -> None:
        self._models = models
        self._metrics = metrics
        self._offered = Event()
        self._batch: Batch | None = None

    def offer(self, batch: Batch) -> None:
        """Takes the place of any batch that is still waiting, so the loop never does."""
        if self._models.shadow and batch.labelled.texts:
            self._batch = batch
            self._offered.set()

    def compare(self) -> None:
        """Wait for a batch, score some of it, and then rest, so that even a slow shadow takes little of the CPU."""
        self._offered.wait()
        self._offered.clear()
        batch, self._batch, shadow = self._batch, None, self._models.shadow
        if batch is None or shadow is None:
            return
        started = time.thread_time()
        sample = slice(None, None, 1 + len(batch.labelled.texts) // _SAMPLE)
        given = np.take(batch.bundle.labels, batch.labelled.probabilities[sample].argmax(axis=1)).tolist()
        same = [
            ours == theirs for ours, theirs in zip(given, shadow.predict(batch.labelled.texts[sample]), strict=True)
        ]
        self._metrics.shadow_records.labels("agree").inc(sum(same))
        self._metrics.shadow_records.labels("disagree").inc(len(same) - sum(same))
        time.sleep((time.thread_time() - started) / _SHARE_OF_TIME)
