"""A model that is ready to label text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweetcat.bundles.kinds import load_scorer
from tweetcat.bundles.manifest import Manifest
from tweetcat.errors import BundleError
from tweetcat.models.scorer import Parts, Scores, array


class HeldOut(NamedTuple):
    """Labelled posts' scores from a model that had not seen them, and the fingerprints of the training rows."""

    probabilities: NDArray[np.float32]
    truth: NDArray[np.bool_]
    fingerprints: NDArray[np.uint64]
    off_topic: NDArray[np.float32]
    """The scores of off-topic posts that the model's gate had not seen. Empty if it has no gate."""

    def parts(self) -> Parts:
        return {f"held_out_{name}": values for name, values in self._asdict().items()}

    @classmethod
    def load(cls, parts: Parts, label_count: int) -> "HeldOut":
        probabilities = array(parts, "held_out_probabilities", np.float32, None, label_count)
        off_topic = array(parts, "held_out_off_topic", np.float32, None, label_count)
        if not probabilities.size or any((scores.clip(0, 1) != scores).any() for scores in (probabilities, off_topic)):
            raise BundleError("its held-out scores are not probabilities")
        truth = array(parts, "held_out_truth", np.bool_, *probabilities.shape)
        return cls(probabilities, truth, array(parts, "held_out_fingerprints", np.uint64, None), off_topic)


def decide(probabilities: NDArray[np.floating], multi_label: bool, threshold: float = 0.5) -> NDArray[np.bool_]:
    """Which labels apply: the top one, and in a multi-label model all others that reach the threshold."""
    top: NDArray[np.bool_] = probabilities.argmax(axis=1)[:, None] == np.arange(probabilities.shape[1])
    return top | (probabilities >= threshold) if multi_label else top


class Bundle:
    """What `tweetcat.load()` returns. It never changes, so threads may share it."""

    def __init__(self, manifest: Manifest, parts: Parts) -> None:
        self.manifest = manifest
        self.parts = parts
        self.id = f"{manifest.name}-{manifest.digest[:12]}"
        self.labels = manifest.labels
        self.multi_label = manifest.multi_label
        self.held_out = HeldOut.load(parts, len(self.labels))
        self.scorer = load_scorer(manifest, parts)

    def __repr__(self) -> str:
        return f"<Bundle {self.id}: {', '.join(self.labels)}>"

    def predict(self, texts: Iterable[str]) -> list[str | None]:
        """The top label of each text, or None where it holds nothing but links and emoji."""
        probabilities, has_text, *_ = self.score(texts)
        top, labels = probabilities.argmax(axis=1).tolist(), self.labels
        return [labels[column] if judged else None for column, judged in zip(top, has_text.tolist(), strict=True)]

    def predict_labels(self, texts: Iterable[str]) -> list[list[str]]:
        """All the labels that apply to each text."""
        probabilities, has_text, *_ = self.score(texts)
        return [list(compress(self.labels, row)) for row in (self.decide(probabilities) & has_text[:, None]).tolist()]

    def predict_proba(self, texts: Iterable[str]) -> NDArray[np.floating]:
        """One row per text and one column per label. A text without a label gets the same score for each."""
        probabilities, has_text, *_ = self.score(texts)
        probabilities[~has_text] = 1 / len(self.labels)
        return probabilities

    def score(self, texts: Iterable[str]) -> Scores:
        if isinstance(texts, str):
            raise TypeError("Pass a list of texts, such as [text].")
        batch: Sequence[str] = texts if type(texts) is list else list(texts)
        try:
            return self.scorer.score(batch)
        except TypeError:
            for row, text in enumerate(batch):
                if not isinstance(text, str):
                    raise TypeError(f"Text {row} is a {type(text).__name__}, not a str.") from None
            raise

    def decide(self, probabilities: NDArray[np.floating]) -> NDArray[np.bool_]:
        return decide(probabilities, self.multi_label, self.manifest.threshold)

    def explain(self, text: str, limit: int = 5) -> list[tuple[str, float]]:
        """The words that did most for the top label, strongest first."""
        probabilities, has_text, *_ = self.score([text])
        if not has_text[0]:
            return []
        top = probabilities[0].argmax()
        weights: dict[str, float] = defaultdict(float)
        for word, pushes in self.scorer.weigh(text):
            # Where labels compete, a word that lifts them all decides nothing.
            weights[word] += float(pushes[top] - (0 if self.multi_label else pushes.mean()))
        strongest = sorted(weights.items(), key=lambda pair: -pair[1])[:limit]
        return [(word, round(weight, 3)) for word, weight in strongest if weight > 0]
