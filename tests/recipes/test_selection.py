import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_selection import VarianceThreshold

from tests.tiny import written
from tweetcat.bundles.bundle import decide
from tweetcat.models.published.scoring import Link
from tweetcat.training.measures import macro_f1
from tweetcat.training.published.classifiers import oversampled
from tweetcat.training.published.selection import frequent, informative, references, varying
from tweetcat.training.published.tuning import tune


def test_ngrams_need_ten_uses_and_reference_tokens_five_with_three_fifths_under_one_label():
    counts, truth = csr_array([[3, 4, 5, 9], [2, 0, 5, 0]]), np.eye(2, dtype=bool)
    assert frequent(counts, truth).tolist() == [False, False, True, False]
    assert references(counts, truth).tolist() == [True, False, False, True]


def test_low_variance_selection_is_scikit_learns():
    present = np.random.default_rng(0).random((200, 50)) < np.linspace(0, 1, 50)
    expected = VarianceThreshold(0.1).fit(present).get_support()
    assert (varying(csr_array(3.0 * present), 0.1) == expected).all()


def test_the_gain_filter_keeps_telling_features_and_drops_chance_ones():
    row = np.arange(400)
    applies = row < 200
    columns = [row < 30, row > 370, row % 2 == 0, row == 0, row >= 0, row < 0, (row % 2 == 0) | (row == 1)]
    assert informative(csr_array(np.column_stack(columns) * 1.0), applies).tolist() == [True, True] + [False] * 5


def test_oversampling_balances_the_sides_and_keeps_every_row():
    applies = np.arange(20) < 3
    repeats = oversampled(applies, seed=0)
    assert sorted(repeats[applies]) == [5, 6, 6]
    assert repeats[~applies].tolist() == [1] * 17


def test_the_best_of_many_random_guesses_is_held_out_at_chance():
    corpus = written(step=3)
    guesses = np.random.default_rng(0).normal(size=(500, *corpus.truth.shape))
    tuned = tune(corpus, 0, range(len(guesses)), guesses.__getitem__)
    flattering, honest = (macro_f1(corpus.truth, decide(s, False)) for s in (guesses[tuned.choice], tuned.held_out))
    assert honest < 0.23 < 0.26 < flattering


def test_the_default_label_applies_only_when_no_svm_fires():
    margins = np.array([[-0.1, -3, -1], [0.2, -3, 0.1], [1, 0.5, -1]])
    decided = decide(Link(2, multi_label=True, default=1)(margins), multi_label=True)
    assert decided.astype(int).tolist() == [[0, 1, 0], [1, 0, 1], [1, 1, 0]]
