"""Scores a sample of the traffic with the shadow model, off the loop, and counts how often the two agree."""

import time
from copy import copy
from threading import Event

from tweetcat.labelling import label_posts
from tweetcat.posts.decoding import Decoder
from tweetcatd.batch import Batch
from tweetcatd.metrics import Metrics
from tweetcatd.models import Models

_SAMPLE = 256
_SHARE_OF_TIME = 0.05


class Shadow:
    def __init__(self, models: Models, decoder: Decoder, metrics: Metrics) -> None:
        self._models = models
        self._decoder = copy(decoder)  # It remembers the last shape, so two threads cannot share it.
        self._metrics = metrics
        self._offered = Event()
        self._batch: Batch | None = None

    def offer(self, batch: Batch) -> None:
        """Takes the place of any batch that is still waiting, so the loop never does."""
        if self._models.shadow and batch.labelled.labelled:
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
        posts = self._decoder.decode(batch.messages.values[:: 1 + len(batch.messages) // _SAMPLE]).posts
        ours, theirs = (label_posts(bundle, posts, [""] * len(posts)).records for bundle in (batch.bundle, shadow))
        same = [given.label == other.label for given, other in zip(ours, theirs, strict=True) if given.label]
        self._metrics.shadow_records.labels("agree").inc(sum(same))
        self._metrics.shadow_records.labels("disagree").inc(len(same) - sum(same))
        time.sleep((time.thread_time() - started) / _SHARE_OF_TIME)
