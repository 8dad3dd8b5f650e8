"""The `tass-linguistic` model: words, lemmas, tags, categories and dependency triplets under one linear SVM a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy.sparse import csr_array

from tweetcat.linguistics.analysis import Analyser
from tweetcat.linguistics.lexicon import Lexicon
from tweetcat.linguistics.tagger import Tagger
from tweetcat.linguistics.triplets import FEATURE_SET, needs
from tweetcat.models.published.bags import Columns, count, divided, load_columns
from tweetcat.models.published.estimators import Linear, Margins
from tweetcat.models.published.parsing import load_parser, parser_parts
from tweetcat.models.published.scoring import PublishedScorer
from tweetcat.models.published.stored import from_json, to_json
from tweetcat.models.scorer import Parts

_FeatureSets = list[Annotated[str, Meta(pattern=FEATURE_SET)]]


def presence(documents: Sequence[set[str]], columns: Columns) -> csr_array:
    """Which features each text has, at unit length before the unknown and the filtered ones are left out."""
    return divided(count(documents, columns), np.sqrt([len(features) for features in documents]))


@dataclass(frozen=True)
class TassLinguistic:
    analyser: Analyser
    columns: Columns
    svms: Linear

    def margins(self, texts: Sequence[str]) -> Margins:
        return self.svms.margins(presence(self.analyser.features(texts), self.columns))

    def parts(self) -> Parts:
        analyser = self.analyser
        return {
            "feature_sets.json": to_json(analyser.feature_sets),
            **parser_parts(analyser.parser),
            **({"tagger.json": to_json(analyser.tagger)} if analyser.tagger else {}),
            "lexicon.json": to_json(analyser.lexicon),
            "features.json": to_json(list(self.columns)),
            **self.svms.parts("svms"),
        }


def load(parts: Parts, label_count: int, multi_label: bool) -> PublishedScorer:
    feature_sets = from_json(parts, "feature_sets.json", _FeatureSets)
    needed = needs(feature_sets)
    analyser = Analyser(
        feature_sets,
        load_parser(parts) if needed.parser else None,
        from_json(parts, "tagger.json", Tagger) if needed.tagger else None,
        from_json(parts, "lexicon.json", Lexicon),
    )
    columns = load_columns(parts, "features.json")
    model = TassLinguistic(analyser, columns, Linear.load(parts, "svms", len(columns), label_count))
    return PublishedScorer(model.margins, parts, label_count, multi_label)
