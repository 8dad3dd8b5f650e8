"""What a recipe is given and what it returns. A recipe is a module with `fit(corpus, options) -> Fitted`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweetcat.bundles.bundle import Bundle
from tweetcat.models.scorer import Parts

Progress = Callable[[Iterable[Any], str], Iterable[Any]]
"""Passes steps through, and may show them going by under a description."""


def silently(steps: Iterable[Any], description: str) -> Iterable[Any]:
    return steps


@dataclass(frozen=True)
class Options:
    vectors: Path | None = None
    seed: int = 0
    settings: Mapping[str, str] = field(default_factory=dict)
    """The recipe's own options, from `--set key=value`."""
    start: Bundle | None = None
    """The bundle to adapt, from `--from`."""
    progress: Progress = silently


@dataclass(frozen=True)
class Fitted:
    kind: str
    parts: Parts
    held_out: NDArray[np.floating]
    """Each row's probabilities, from a model that had not seen it."""
    settings: dict[str, Any]
    threshold: float = 0.5
    unknown_words: float = 0.0
    """The share of unknown words to expect in new posts like these."""
    off_topic: NDArray[np.floating] | None = None
    """Held-out probabilities of off-topic posts, for a model with a gate."""
    also_seen: NDArray[np.uint64] | None = None
    """The fingerprints of labelled posts beyond the corpus that the model has learned from."""
