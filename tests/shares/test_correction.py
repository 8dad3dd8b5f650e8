import json

import numpy as np
import pytest

import tweetcat
from benchmarks.shares import trials
from tests.shares.test_command import shares
from tweetcat.shares.correction import Correction


@pytest.mark.parametrize("name", ["election", "topics"])
def test_shares_of_unseen_rows_beat_counting_and_their_intervals_hold_the_truth(name):
    errors, covered, _ = trials(tweetcat.load(name), posts=1000, splits=10, windows=3)
    assert np.mean(errors["tweetcat"]) < (0.5 if name == "election" else 0.8) * np.mean(errors["counting labels"])
    assert np.mean(covered) >= 0.9


def test_five_posts_get_wide_intervals(election):
    _, covered, widths = trials(election, posts=5, splits=2, windows=20)
    assert np.mean(widths) > 0.5
    assert np.mean(covered) >= 0.9


def test_a_window_of_off_topic_posts_is_other(election):
    errors, _, _ = trials(election, posts=1000, splits=4, windows=5, off_topic=0.9)
    assert np.mean(errors["tweetcat"]) < 0.02


def test_real_tweets_on_sport_and_music_are_mostly_other(data, tmp_path):
    from tweetcat.training.corpora import read_corpus

    corpus, _ = read_corpus([data / "tass" / "general-tweets-train-tagged.xml"])
    leisure = np.isin(corpus.labels, ["soccer", "sports", "music", "films"])
    rows = np.flatnonzero(~corpus.truth[:, ~leisure].any(axis=1))
    (window,) = shares([json.dumps({"text": corpus.texts[row]}).encode() for row in rows], "--window", "all")
    assert window["shares"]["other"] > 0.9


def test_a_label_without_held_out_rows_is_uncertain_rather_than_impossible():
    scores = np.random.default_rng(0).dirichlet([5, 5, 1], 200)
    truth = scores[:, :2].argmax(axis=1)[:, None] == np.arange(3)
    correction = Correction.fit(("a", "b", "c"), scores, truth, np.zeros((0, 3)), multi_label=False)
    mixes = correction.mixes(np.bincount(correction.cells(np.tile([0.02, 0.02, 0.96], (50, 1)))))
    assert (mixes @ correction.members)[0, 2] > 0.5
