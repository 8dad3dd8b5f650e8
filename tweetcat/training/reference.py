"""What ordinary posts look like to a model. Drift is measured against that, and shares are corrected from it.

The training rows' out-of-fold scores serve, unless those rows were picked for being hard. Then a random sample must.
"""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from tweetcat.bundles.bundle import Bundle
from tweetcat.bundles.manifest import Reference
from tweetcat.bundles.storage import seal
from tweetcat.errors import TweetcatError
from tweetcat.training.corpus import Corpus
from tweetcat.training.evaluation.answers import answer
from tweetcat.training.measures import Labels

FEWEST_ROWS = 50


def reference_of(
    labels: tuple[str, ...], probabilities: NDArray[np.floating], decided: Labels, unknown_words: float
) -> Reference:
    mix = dict(zip(labels, decided.mean(axis=0).tolist(), strict=True))
    return Reference(unknown_words, float(probabilities.max(axis=1).mean()), mix)


def with_reference(bundle: Bundle, sample: Corpus) -> Bundle:
    """The same model, with its reference and held-out rows taken from the posts of `sample` that it has not seen."""
    files = ", ".join(sample.sources) or "unnamed data"
    if sample.multi_label and not bundle.multi_label:
        raise TweetcatError(f"The bundle gives one label a post, and rows of {files} have several. Keep one in each.")
    [answers] = answer([bundle], sample.under(bundle.labels))
    answers = answers.select(answers.judged & ~answers.seen)
    if (rows := len(answers.corpus)) < FEWEST_ROWS:
        raise TweetcatError(
            f"--reference needs {FEWEST_ROWS} labelled posts that are not trained on, and {files} has {rows}."
            " Draw some with `tweetcat sample --random`."
        )
    held_out = bundle.held_out._replace(
        probabilities=answers.probabilities.clip(0, 1).astype(np.float32), truth=answers.corpus.truth
    )
    scores = bundle.score(answers.corpus.texts)
    manifest = replace(
        bundle.manifest,
        training=replace(bundle.manifest.training, reference=f"{rows:,} rows of {files}"),
        reference=reference_of(
            bundle.labels, answers.probabilities, answers.decided, scores.unknown_words / scores.words
        ),
    )
    return seal(manifest, {**bundle.parts, **held_out.parts()})
