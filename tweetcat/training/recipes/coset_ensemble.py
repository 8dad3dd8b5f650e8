"""An entry to COSET 2017 that averages the probabilities of five classifiers, with weights from a grid search."""

from itertools import product
from math import gcd
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.svm import LinearSVC

from tweetcat.bundles.bundle import decide
from tweetcat.errors import TweetcatError
from tweetcat.linguistics.lemmas import terms
from tweetcat.models.published.bags import Bag
from tweetcat.models.published.coset_ensemble import MEMBERS, CosetEnsemble, Member, vote
from tweetcat.models.published.estimators import Linear, Margins, Neighbour
from tweetcat.training.corpus import Corpus, Rows
from tweetcat.training.measures import macro_f1
from tweetcat.training.published.classifiers import gaussian_of, linear_of
from tweetcat.training.published.inputs import check_coset_corpus, required_parser
from tweetcat.training.published.selection import varying
from tweetcat.training.published.tally import Tally
from tweetcat.training.published.tuning import fitted, out_of_fold, tune
from tweetcat.training.recipe import Fitted, Options
from tweetcat.training.settings import read_settings

# Multiples of other weights would give the same mean. The most even come first, and so win a tie.
_WEIGHTS = sorted(
    (np.array(weights, np.float64) for weights in product(range(4), repeat=len(MEMBERS)) if gcd(*weights) == 1),
    key=lambda weights: round(weights.std() / weights.mean(), 6),
)


class Settings(msgspec.Struct, frozen=True, rename="kebab"):
    lemmas: Annotated[bool, Meta(description="true or false")] = True
    least_variance: Annotated[float, Meta(ge=0, lt=0.25, description="a number from 0 to below 0.25")] = 0.0006


def fit(corpus: Corpus, options: Options) -> Fitted:
    settings = read_settings(options, Settings)
    check_coset_corpus(corpus)
    parser = required_parser(options, without="lemmas=false") if settings.lemmas else None
    tally = Tally(terms(corpus.texts, parser))

    def select(train: Rows) -> tuple[Bag, csr_array]:
        if not (kept := varying(tally.counts[train], settings.least_variance)).any():
            raise TweetcatError("No word varies enough between rows. Add rows, or lower --set least-variance.")
        return tally.bag(kept, train)

    def trial(train: Rows, test: Rows) -> dict[str, Margins]:
        _, rows = select(train)
        members = _fit_members(rows[train], corpus.truth[train], options.seed)
        return {name: member.margins(rows[test]) for name, member in members.items()}

    margins = out_of_fold(corpus, options, trial)
    # The other members' margins are log-probabilities already.
    svm = tune(corpus, options.seed, ["svm"], margins.__getitem__)
    probabilities = np.array([svm.held_out if name == "svm" else softmax(margins[name], axis=1) for name in MEMBERS])
    tuned = tune(corpus, options.seed, _WEIGHTS, lambda weights: vote(weights, probabilities))

    bag, rows = select(np.arange(len(corpus)))
    members = _fit_members(rows, corpus.truth, options.seed, svm.link.slope)
    report = {
        **msgspec.to_builtins(settings),
        "weights": dict(zip(MEMBERS, map(int, tuned.choice), strict=True)),
        "members' macro-F1": {
            name: round(macro_f1(corpus.truth, decide(margins[name], multi_label=False)), 4) for name in MEMBERS
        },
    }
    return fitted("coset-ensemble", corpus, CosetEnsemble(parser, bag, members, tuned.choice).parts(), tuned, report)


def _fit_members(rows: csr_array, truth: NDArray[np.bool_], seed: int, svm_slope: float = 1) -> dict[str, Member]:
    labels = truth.argmax(axis=1)
    svm = linear_of(LinearSVC(C=0.3, class_weight="balanced", random_state=seed).fit(rows, labels))
    multinomial = MultinomialNB(alpha=0.3, fit_prior=False).fit(rows, labels)
    return {
        "logistic": linear_of(LogisticRegression(C=3, class_weight="balanced", max_iter=1000).fit(rows, labels)),
        "svm": Linear(svm.weights * svm_slope, svm.bias * svm_slope),
        "multinomial": Linear(multinomial.feature_log_prob_.T.astype(np.float64), multinomial.class_log_prior_),
        "gaussian": gaussian_of(GaussianNB(var_smoothing=0.1).fit(rows.toarray(), labels)),
        "neighbour": Neighbour(rows, truth),
    }
