"""The kinds of model that a bundle can hold. Each module has `load(parts, label_count, multi_label) -> Scorer`."""

from importlib import import_module

from tweetcat.bundles.manifest import Manifest
from tweetcat.errors import BundleError
from tweetcat.models.scorer import Parts, Scorer

KINDS = {
    "word-table": "tweetcat.models.word_table",
    "coset-svm": "tweetcat.models.published.coset_svm",
    "coset-ensemble": "tweetcat.models.published.coset_ensemble",
    "tass-linguistic": "tweetcat.models.published.tass_linguistic",
}


def load_scorer(manifest: Manifest, parts: Parts) -> Scorer:
    if manifest.kind not in KINDS:
        raise BundleError(f"this release has no model of the kind {manifest.kind!r}: upgrade tweetcat")
    scorer: Scorer = import_module(KINDS[manifest.kind]).load(parts, len(manifest.labels), manifest.multi_label)
    return scorer
