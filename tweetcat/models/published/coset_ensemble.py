"""The `coset-ensemble` model: a weighted mean of five classifiers' probabilities over one bag of words or lemmas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from tweetcat.errors import BundleError
from tweetcat.linguistics.lemmas import terms
from tweetcat.linguistics.parser import Parser
from tweetcat.models.published.bags import Bag
from tweetcat.models.published.estimators import Gaussian, Linear, Margins, Neighbour
from tweetcat.models.published.parsing import load_parser, parser_parts
from tweetcat.models.published.scoring import PublishedScorer
from tweetcat.models.published.stored import bounded
from tweetcat.models.scorer import Parts

Member = Linear | Gaussian | Neighbour

MEMBERS: dict[str, type[Member]] = {
    "logistic": Linear,
    "svm": Linear,
    "multinomial": Linear,
    "gaussian": Gaussian,
    "neighbour": Neighbour,
}


def vote(weights: NDArray[np.float64], probabilities: NDArray[np.floating]) -> Margins:
    """The logarithm of the members' weighted mean. `probabilities` is members by rows by labels."""
    return np.log(np.tensordot(weights / weights.sum(), probabilities, axes=1) + 0.001)


@dataclass(frozen=True)
class CosetEnsemble:
    parser: Parser | None
    bag: Bag
    members: Mapping[str, Member]
    weights: NDArray[np.float64]

    def margins(self, texts: Sequence[str]) -> Margins:
        rows = self.bag.rows(terms(texts, self.parser))
        return vote(self.weights, softmax([self.members[name].margins(rows) for name in MEMBERS], axis=2))

    def parts(self) -> Parts:
        return {
            **parser_parts(self.parser),
            **self.bag.parts("terms"),
            **{part: values for name, member in self.members.items() for part, values in member.parts(name).items()},
            "vote_weights": self.weights,
        }


def load(parts: Parts, label_count: int, multi_label: bool) -> PublishedScorer:
    bag = Bag.load(parts, "terms")
    members = {name: member.load(parts, name, len(bag.columns), label_count) for name, member in MEMBERS.items()}
    weights = bounded(parts, "vote_weights", np.float64, 0, 100, len(MEMBERS))
    if not weights.any():
        raise BundleError("vote_weights.npy gives no member a vote")
    model = CosetEnsemble(load_parser(parts) if "parser.json" in parts else None, bag, members, weights)
    return PublishedScorer(model.margins, parts, label_count, multi_label)
