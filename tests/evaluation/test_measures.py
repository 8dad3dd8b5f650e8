"""The worked examples are those of the TASS paper, equations 4 to 7."""

import numpy as np
import pytest
from sklearn import metrics

from tweetcat.training.measures import calibration_error, measure

TOPICS = "politics economy entertainment music soccer films technology sports literature other".split()  # noqa: SIM905
# The paper fixes what the true and predicted sets share, and that sports and politics are in one set only.
T1 = ({"economy", "sports"}, {"economy", "politics"})
SHARED = {"films", "entertainment", "soccer", "economy"}
T2 = (SHARED | {"sports"}, SHARED | {"politics"})


def measured(*pairs):
    sides = zip(*pairs, strict=True)
    return measure(*(np.array([[topic in topics for topic in TOPICS] for topics in side]) for side in sides))


@pytest.mark.parametrize(("tweet", "accuracy"), [(T1, 1 / 3), (T2, 2 / 3)])
def test_the_papers_tweets_tie_on_hamming_loss_and_differ_in_label_based_accuracy(tweet, accuracy):
    scores = measured(tweet)
    assert scores["hamming_loss"] == pytest.approx(2 / len(TOPICS))
    assert scores["label_based_accuracy"] == pytest.approx(accuracy)
    assert (scores["exact_match"], scores["at_least_one"], scores["match_all"]) == (0, 1, 0)


def test_the_papers_perfect_answer():
    scores = measured((SHARED, SHARED))
    assert (scores["exact_match"], scores["label_based_accuracy"], scores["hamming_loss"]) == (1, 1, 0)


def test_match_all_accepts_a_superset_but_not_a_subset():
    assert measured(({"music"}, {"music", "films"}))["match_all"] == 1
    assert measured(({"music", "films"}, {"music"}))["match_all"] == 0


def test_at_least_one_is_the_share_of_posts_with_a_right_label():
    assert measured(T1, ({"music"}, {"films"}))["at_least_one"] == 0.5


def test_measures_agree_with_scikit_learn():
    truth, decided = np.random.default_rng(0).random((2, 300, 6)) < 0.3
    scores = measure(truth, decided)
    assert scores["macro_f1"] == pytest.approx(metrics.f1_score(truth, decided, average="macro"))
    assert scores["hamming_loss"] == pytest.approx(metrics.hamming_loss(truth, decided))
    assert scores["exact_match"] == pytest.approx(metrics.accuracy_score(truth, decided))
    jaccard = metrics.jaccard_score(truth, decided, average="samples", zero_division=0)
    assert scores["label_based_accuracy"] == pytest.approx(jaccard)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    truth = np.eye(2, dtype=bool)[[0] * 6 + [1] * 4]
    assert calibration_error(truth, np.tile([0.95, 0.05], (10, 1)), multi_label=False) == pytest.approx(0.35)
