from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import tweetcat
from tests.tiny import written
from tweetcat.training.corpus import Corpus
from tweetcat.training.evaluation.answers import Answers, answer
from tweetcat.training.evaluation.comparison import compare
from tweetcat.training.evaluation.report import confusion, worst_mistakes
from tweetcat.training.evaluation.scores import evaluate


@pytest.fixture(scope="module")
def bundle(tiny):
    return tweetcat.load(tiny)


@pytest.fixture(scope="module")
def unseen(bundle):
    return answer([bundle], written(1, 2))[0]


def scripted(bundle, right, copies=1):
    """Answers that are right on just these rows."""
    one_hot, true = np.eye(len(bundle.labels), dtype=bool), np.arange(len(right)) % 2
    rows = np.arange(len(right)).repeat(copies)
    corpus = Corpus(["text"] * len(rows), bundle.labels, one_hot[true][rows])
    decided = one_hot[np.where(right, true, 1 - true)][rows]
    return Answers(bundle, corpus, decided.astype(float), decided, rows.astype(np.uint64))


def test_label_scores_and_confusion_agree_with_scikit_learn(bundle, unseen):
    truth, given = np.array(bundle.labels)[unseen.corpus.truth.argmax(axis=1)], bundle.predict(unseen.corpus.texts)
    found = [(each.precision, each.recall, each.f1, each.rows) for each in evaluate(unseen).labels.values()]
    assert np.allclose(np.transpose(found), metrics.precision_recall_fscore_support(truth, given))
    assert (confusion(unseen) == metrics.confusion_matrix(truth, given)).all()


def test_worst_mistakes_are_wrong_and_come_surest_first(unseen):
    mistakes = worst_mistakes(unseen)
    assert mistakes
    assert all(mistake.given != mistake.truth for mistake in mistakes)
    confidences = [mistake.confidence for mistake in mistakes]
    assert confidences == sorted(confidences, reverse=True)


def test_the_accuracy_interval_is_the_binomial_one(bundle):
    found = evaluate(scripted(bundle, np.arange(400) < 280)).intervals["accuracy"]
    assert (found.low, found.high) == pytest.approx(tuple(binomtest(280, 400).proportion_ci()), abs=0.006)


def test_retweets_do_not_narrow_an_interval(bundle):
    once, often = (evaluate(scripted(bundle, np.arange(60) < 40, copies)) for copies in (1, 10))
    assert often.intervals == once.intervals


@pytest.mark.parametrize(("wins", "losses", "copies"), [(12, 8, 1), (15, 5, 1), (12, 8, 10)])
def test_the_paired_test_of_accuracy_is_mcnemars_with_copies_counted_once(bundle, wins, losses, copies):
    rows = np.arange(100)
    first, second = scripted(bundle, rows >= wins, copies), scripted(bundle, rows < 100 - losses, copies)
    found = compare(first, second).measures["accuracy"]
    assert found.difference == pytest.approx((wins - losses) / 100)
    assert found.interval.low < found.difference < found.interval.high
    assert found.p_value == pytest.approx(binomtest(wins, wins + losses).pvalue, rel=0.25)


def test_the_better_bundle_is_named_in_either_order(bundle, other_tiny):
    weak = scripted(bundle, np.arange(100) < 60)
    strong = replace(scripted(bundle, np.arange(100) < 90), bundle=tweetcat.load(other_tiny))
    assert compare(weak, strong).better == compare(strong, weak).better == strong.bundle.id


def test_a_bundle_is_no_better_than_itself(unseen):
    comparison = compare(unseen, unseen)
    assert comparison.better is None
    assert {(each.difference, each.p_value) for each in comparison.measures.values()} == {(0, 1)}
